package dev.millrace.operator.model;

import dev.millrace.operator.resource.JobSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a script's passwords out of the status and Events. The engine does not print table options,
 * but a syntax error may quote any text, and a crashed container may have logged anything.
 */
public final class Redactor {
  private static final String SENSITIVE =
      "(?:password|passwd|secret|token|credential|jaas|(?:access|api|private)[._-]?key)";

  private static final List<Pattern> PLACES =
      Stream.of(
              // An option, even one that lacks its equals sign or closing quote.
              SENSITIVE + "[\\w.-]{0,64}+['\"]\\s*+=?\\s*+['\"]((?:[^'\\n]++|'')++)",
              // A parameter of a URL or connection string.
              SENSITIVE + "=\"?([^\\s&;'\"]++)",
              "://[^\\s/:@']{0,256}+:([^\\s/@']++)@")
          .map(place -> Pattern.compile(place, Pattern.CASE_INSENSITIVE))
          .toList();

  private static final int SHORTEST_BARE = 4;

  private final String script;

  public Redactor(String script) {
    this.script = script;
  }

  /** Also knows the values of options, variables and arguments that are named like a password. */
  public static Redactor of(JobSpec spec) {
    StringBuilder text = new StringBuilder(Objects.toString(spec.sql(), ""));
    BiConsumer<String, String> add =
        (key, value) ->
            text.append("\n'")
                .append(key)
                .append("' = '")
                .append(value.replace("'", "''"))
                .append("',");
    if (spec.config() != null) {
      spec.config().forEach(add);
    }
    if (spec.env() != null) {
      spec.env()
          .forEach(
              variable ->
                  add.accept(variable.getName(), Objects.toString(variable.getValue(), "")));
    }
    List<String> arguments = spec.java() == null ? null : spec.java().args();
    for (int i = 0; arguments != null && i < arguments.size(); i++) {
      add.accept(i == 0 ? "" : arguments.get(i - 1), arguments.get(i));
    }
    return new Redactor(text.toString());
  }

  public String redact(String message) {
    List<String> secrets =
        PLACES.stream()
            .flatMap(place -> place.matcher(script).results())
            .map(match -> match.group(1))
            .flatMap(secret -> Stream.of(secret, secret.replace("''", "'")))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    for (String secret : secrets) {
      // A very short value also occurs by chance, as in a line number.
      String quote = secret.length() < SHORTEST_BARE ? "'" : "";
      message = message.replace(quote + secret + quote, quote + "***" + quote);
    }
    return message;
  }
}
