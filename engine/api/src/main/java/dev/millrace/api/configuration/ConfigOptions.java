package dev.millrace.api.configuration;

import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;

/** Declares options, as in {@code ConfigOptions.key("size").intType().defaultValue(3)}. */
public final class ConfigOptions {
  private ConfigOptions() {}

  public static OptionBuilder key(String key) {
    return new OptionBuilder(key);
  }

  /** The key is chosen. */
  public static final class OptionBuilder {
    private final String key;

    private OptionBuilder(String key) {
      this.key = key;
    }

    public TypedConfigOptionBuilder<String> stringType() {
      return new TypedConfigOptionBuilder<>(key, text -> text);
    }

    public TypedConfigOptionBuilder<Integer> intType() {
      return typed(Integer::valueOf);
    }

    public TypedConfigOptionBuilder<Long> longType() {
      return typed(Long::valueOf);
    }

    public TypedConfigOptionBuilder<Double> doubleType() {
      return typed(Double::valueOf);
    }

    public TypedConfigOptionBuilder<Boolean> booleanType() {
      return typed(text -> choice(text, new Boolean[] {true, false}));
    }

    public TypedConfigOptionBuilder<Duration> durationType() {
      return typed(text -> DurationText.parse(text).orElseThrow(IllegalArgumentException::new));
    }

    public <E extends Enum<E>> TypedConfigOptionBuilder<E> enumType(Class<E> type) {
      return typed(text -> choice(text, type.getEnumConstants()));
    }

    private <T> TypedConfigOptionBuilder<T> typed(Function<String, T> parser) {
      return new TypedConfigOptionBuilder<>(key, text -> parser.apply(text.strip()));
    }

    private static <T> T choice(String text, T[] choices) {
      return Arrays.stream(choices)
          .filter(choice -> choice.toString().equalsIgnoreCase(text))
          .findFirst()
          .orElseThrow(IllegalArgumentException::new);
    }
  }

  /** The type is chosen. */
  public static final class TypedConfigOptionBuilder<T> {
    private final String key;
    private final Function<String, T> parser;

    private TypedConfigOptionBuilder(String key, Function<String, T> parser) {
      this.key = key;
      this.parser = parser;
    }

    public ConfigOption<T> defaultValue(T value) {
      return new ConfigOption<>(key, parser, value);
    }

    public ConfigOption<T> noDefaultValue() {
      return new ConfigOption<>(key, parser, null);
    }
  }
}
