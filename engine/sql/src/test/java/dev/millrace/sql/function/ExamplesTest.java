package dev.millrace.sql.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.sql.SqlRunner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples in the text files beside this class, as jobs. A block gives a table's columns,
 * perhaps a zone, and its rows as JSON. Then each line holds an expression and, after an arrow, its
 * type and its value for each row; or "refused" or "fails" and a part of the message. The values
 * are Flink's, except where a comment before the line says what Flink gives.
 */
class ExamplesTest {
  private static final String ARROW = " => ";
  private static final String BAR = "¦";

  @TempDir Path folder;

  static List<String> files() {
    return List.of("numbers", "strings", "time", "collections", "mixed");
  }

  @ParameterizedTest
  @MethodSource("files")
  void everyExpressionGivesItsTypeAndValues(String file) throws IOException {
    List<String> differences = new ArrayList<>();
    for (String block : read(file).split("(?m)^(?=given )", -1)) {
      List<String> lines = block.lines().filter(line -> !line.startsWith("--")).toList();
      String table = table(lines);
      List<String> examples = lines.stream().filter(line -> line.contains(ARROW)).toList();
      check(table, examples.stream().filter(line -> !expectsError(line)).toList(), differences);
      examples.stream()
          .filter(ExamplesTest::expectsError)
          .forEach(line -> check(table, List.of(line), differences));
    }
    assertThat(String.join("\n", differences)).isEmpty();
  }

  static String read(String file) throws IOException {
    try (InputStream in = ExamplesTest.class.getResourceAsStream(file + ".txt")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private String table(List<String> lines) throws IOException {
    Path rows = folder.resolve("rows.json");
    Files.write(rows, lines.stream().filter(line -> line.startsWith("{")).toList());
    return """
        SET 'table.local-time-zone' = '%s';
        CREATE TABLE t (%s) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s');
        """
        .formatted(setting(lines, "zone ", "UTC"), setting(lines, "given ", ""), rows);
  }

  private static String setting(List<String> lines, String name, String fallback) {
    return lines.stream()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(name.length()))
        .findFirst()
        .orElse(fallback);
  }

  /** Runs the examples as one query, and if that stops, each half of them. */
  private static void check(String table, List<String> examples, List<String> differences) {
    if (examples.isEmpty()) {
      return;
    }
    List<String> outcomes;
    try {
      outcomes = run(table, examples);
    } catch (RuntimeException | AssertionError e) {
      if (examples.size() > 1) {
        check(table, examples.subList(0, examples.size() / 2), differences);
        check(table, examples.subList(examples.size() / 2, examples.size()), differences);
        return;
      }
      String kind =
          e instanceof RefusedException ? "refused" : e instanceof MillraceException ? "fails" : "";
      String[] expected = expected(examples.get(0)).split(" ", 2);
      if (!kind.equals(expected[0]) || !e.getMessage().contains(expected[1])) {
        differences.add(examples.get(0) + "\n    but " + kind + " " + e);
      }
      return;
    }
    for (int i = 0; i < examples.size(); i++) {
      if (!outcomes.get(i).equals(spelledByThisJdk(expected(examples.get(i))))) {
        differences.add(examples.get(i) + "\n    but " + outcomes.get(i));
      }
    }
  }

  private static List<String> run(String table, List<String> examples) {
    String items =
        examples.stream()
            .map(line -> line.substring(0, line.indexOf(ARROW)))
            .map(item -> "TYPEOF(%1$s), '%2$s', %1$s, '%2$s'".formatted(item, BAR))
            .collect(Collectors.joining(", "));
    String query = "CREATE TABLE o WITH ('connector' = 'print') AS SELECT " + items + " FROM t;";
    String printed = String.join("\\n", SqlRunner.printed(table + query, 1));
    String[] cells =
        printed
            .substring("+I[".length())
            .replace("\0", "\\0")
            .split(", " + BAR + "(, |]\\\\n\\+I\\[|]$)", -1);
    String[] outcomes = new String[examples.size()];
    Arrays.setAll(outcomes, i -> cells[2 * i] + ": ");
    for (int cell = 1; cell < cells.length; cell += 2) {
      outcomes[cell / 2 % outcomes.length] += cells[cell] + BAR;
    }
    return List.of(outcomes);
  }

  /** From Java 19 on, some floating-point values are printed with fewer digits. */
  private static String spelledByThisJdk(String outcome) {
    boolean single = outcome.startsWith("FLOAT");
    if (!single && !outcome.startsWith("DOUBLE")) {
      return outcome;
    }
    return Pattern.compile("\\d\\.\\d+E-?\\d+")
        .matcher(outcome)
        .replaceAll(
            number ->
                single
                    ? Float.valueOf(number.group()).toString()
                    : Double.valueOf(number.group()).toString());
  }

  private static String expected(String example) {
    return example.substring(example.indexOf(ARROW) + ARROW.length());
  }

  private static boolean expectsError(String example) {
    return expected(example).matches("(refused|fails) .*");
  }
}
