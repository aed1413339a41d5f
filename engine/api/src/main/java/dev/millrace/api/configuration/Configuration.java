package dev.millrace.api.configuration;

import dev.millrace.api.environment.ExecutionConfig;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Options as text, under the keys that SQL's SET takes. */
public class Configuration extends ExecutionConfig.GlobalJobParameters {
  private final Map<String, String> options = new LinkedHashMap<>();

  public Configuration() {}

  public Configuration(Configuration other) {
    options.putAll(other.options);
  }

  public static Configuration fromMap(Map<String, String> options) {
    Configuration configuration = new Configuration();
    options.forEach(configuration::setString);
    return configuration;
  }

  public void setString(String key, String value) {
    options.put(Objects.requireNonNull(key), Objects.requireNonNull(value));
  }

  public @Nullable String getString(String key, @Nullable String otherwise) {
    return options.getOrDefault(key, otherwise);
  }

  public boolean containsKey(String key) {
    return options.containsKey(key);
  }

  public void addAll(Configuration other) {
    options.putAll(other.options);
  }

  public <T> Configuration set(ConfigOption<T> option, T value) {
    setString(
        option.key(), value instanceof Duration time ? time.toMillis() + " ms" : value.toString());
    return this;
  }

  /** The option's default if it is not set. */
  public <T> @Nullable T get(ConfigOption<T> option) {
    return getOptional(option).orElse(option.defaultValue());
  }

  public <T> T get(ConfigOption<T> option, T otherwise) {
    return getOptional(option).orElse(otherwise);
  }

  public <T> Optional<T> getOptional(ConfigOption<T> option) {
    return Optional.ofNullable(options.get(option.key())).map(option::parse);
  }

  public boolean contains(ConfigOption<?> option) {
    return containsKey(option.key());
  }

  public Set<String> keySet() {
    return toMap().keySet();
  }

  @Override
  public Map<String, String> toMap() {
    return new LinkedHashMap<>(options);
  }
}
