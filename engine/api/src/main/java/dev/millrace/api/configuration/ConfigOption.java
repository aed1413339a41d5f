package dev.millrace.api.configuration;

import dev.millrace.api.RefusedException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A key of a {@link Configuration}, with the type of its value. */
public final class ConfigOption<T> {
  private final String key;
  private final Function<String, T> parser;
  private final @Nullable T defaultValue;

  ConfigOption(String key, Function<String, T> parser, @Nullable T defaultValue) {
    this.key = key;
    this.parser = parser;
    this.defaultValue = defaultValue;
  }

  public String key() {
    return key;
  }

  public @Nullable T defaultValue() {
    return defaultValue;
  }

  /** The description is for the reader of the program alone. */
  public ConfigOption<T> withDescription(String description) {
    return this;
  }

  T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new RefusedException("The value of '" + key + "' does not fit its type. Mend it.");
    }
  }
}
