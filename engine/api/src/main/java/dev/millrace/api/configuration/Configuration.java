package dev.millrace.api.configuration;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Options as text, under the keys that SQL's SET takes. */
public class Configuration implements Serializable {
  private final Map<String, String> options = new LinkedHashMap<>();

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

  public Map<String, String> toMap() {
    return new LinkedHashMap<>(options);
  }
}
