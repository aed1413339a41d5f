package dev.millrace.connectors.option;

import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.util.ByteSizes;
import dev.millrace.runtime.util.Durations;
import dev.millrace.runtime.util.Suggestions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's options, and remembers which were asked for, so that the rest can be refused.
 * Messages never quote a value, since it may be a secret.
 */
public final class Options {

  private final Map<String, String> values;
  private final Set<String> known;
  private final String prefix;

  public Options(Map<String, String> values) {
    this(
        values,
        new TreeSet<>(
            Set.of("connector", "scan.parallelism", "sink.parallelism", "dead-letter.table")),
        "");
  }

  private Options(Map<String, String> values, Set<String> known, String prefix) {
    this.values = values;
    this.known = known;
    this.prefix = prefix;
  }

  /** A view of the options whose keys begin with the name and a dot. */
  public Options under(String name) {
    return new Options(values, known, key(name) + ".");
  }

  /** A view in which that option, unless the user gives it, has that value. It need not be read. */
  public Options withDefault(String name, String value) {
    Map<String, String> more = new HashMap<>(values);
    more.putIfAbsent(key(name), value);
    return new Options(more, known, prefix);
  }

  /** All options of this view, by the rest of their keys. */
  public Map<String, String> all() {
    Map<String, String> found = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            known.add(key);
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }

  /** The whole key, as the user writes it. */
  public String key(String name) {
    return prefix + name;
  }

  public @Nullable String text(String name) {
    known.add(key(name));
    return values.get(key(name));
  }

  public String text(String name, String fallback) {
    return Objects.requireNonNullElse(text(name), fallback);
  }

  /** The value of an option that must be given; {@code meaning} tells the user what to put. */
  public String required(String name, String meaning) {
    String value = text(name);
    if (value != null) {
      return value;
    }
    for (String given : new TreeSet<>(values.keySet())) {
      if (!known.contains(given) && !Suggestions.didYouMean(given, Set.of(key(name))).isEmpty()) {
        throw unknown(given);
      }
    }
    throw invalid(name, "is missing. Set it to " + meaning);
  }

  public boolean flag(String name, boolean fallback) {
    return choice(name, String.valueOf(fallback), "true", "false").equals("true");
  }

  /** One of the choices, in any letter case; returns it as it is spelt here. */
  public String choice(String name, String fallback, String... choices) {
    String value = text(name, fallback).strip();
    for (String choice : choices) {
      if (choice.equalsIgnoreCase(value)) {
        return choice;
      }
    }
    throw invalid(name, "must be one of '" + String.join("', '", choices) + "'");
  }

  public long integer(String name, long fallback, long least, long most) {
    Long value = parsed(name, "a whole number", text -> Long.valueOf(text.strip()));
    if (value != null && (value < least || value > most)) {
      throw invalid(
          name,
          most == Long.MAX_VALUE
              ? "must be at least " + least
              : "must be between " + least + " and " + most);
    }
    return value == null ? fallback : value;
  }

  public double number(String name, double fallback) {
    Double value = parsed(name, "a number", Double::valueOf);
    if (value != null && !Double.isFinite(value)) {
      throw invalid(name, "must be a finite number");
    }
    return value == null ? fallback : value;
  }

  public @Nullable Duration duration(String name) {
    return parsed(
        name,
        Durations.EXAMPLES,
        text -> Durations.parse(text).orElseThrow(IllegalArgumentException::new));
  }

  /** A number of bytes. */
  public long size(String name, long fallback) {
    return Objects.requireNonNullElse(
        parsed(name, "a size such as '64 kb' or '128MB'", Options::parseSize), fallback);
  }

  /** Null if the option is not given. The parser throws IllegalArgumentException on bad text. */
  public <T> @Nullable T parsed(String name, String expected, Function<String, T> parser) {
    String value = text(name);
    try {
      return value == null ? null : parser.apply(value);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw invalid(name, "must be " + expected);
    }
  }

  /** Allows options that have no effect here. */
  public void accept(String... names) {
    for (String name : names) {
      known.add(key(name));
    }
  }

  /** {@code problem} goes on from "The option 'key'". */
  public OptionException invalid(String name, String problem) {
    return new OptionException(key(name), "The option '" + key(name) + "' " + problem + ".");
  }

  /** To be called once every option has been asked for. */
  public void refuseUnknown() {
    for (String given : new TreeSet<>(values.keySet())) {
      if (!known.contains(given)) {
        throw unknown(given);
      }
    }
  }

  private OptionException unknown(String given) {
    String mend =
        known.stream()
            .filter(key -> key.endsWith("." + given))
            .findFirst()
            .map(key -> " Did you mean '" + key + "'?")
            .orElseGet(() -> Suggestions.didYouMean(given, known));
    if (mend.isEmpty()) {
      mend = " This table takes: " + known.stream().limit(60).collect(Collectors.joining(", "));
    }
    return new OptionException(given, "Unknown option '" + given + "'." + mend);
  }

  private static long parseSize(String text) {
    return ByteSizes.parse(text).orElseThrow(IllegalArgumentException::new);
  }
}
