package dev.millrace.benchmarks.differential;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One seed's data and query, in a folder of its own. */
record Case(Path file, String script) {
  private static final Pattern PRINTED = Pattern.compile("(?m)^(?:\\d+> )?([+-])[IUD](\\[.*])$");

  /** A double in full: JDKs differ in its last digit. No generated DECIMAL is marked like this. */
  private static final Pattern DOUBLE = Pattern.compile("~(-?\\d+\\.\\d+(?:E-?\\d+)?)");

  static Case generate(long seed, Path folder) throws IOException {
    Dice dice = new Dice(seed);
    String tables = new Tables(dice).write(folder);
    Queries queries = new Queries(dice);
    Relation query = queries.any(dice.between(1, 3));
    // Printing each value as text also compares the types, such as the scale of a DECIMAL.
    String values =
        query.columns("").stream()
            .map(
                term ->
                    (term.type() == Relation.SqlType.DOUBLE ? "'~' || " : "")
                        + "CAST("
                        + term.sql()
                        + " AS STRING)")
            .collect(Collectors.joining(", "));
    String columns =
        IntStream.range(0, query.types().size())
            .mapToObj(i -> "c" + i + " STRING")
            .collect(Collectors.joining(", "));
    String script =
        "SET 'table.local-time-zone' = 'UTC';\n"
            + tables
            + queries.views()
            + "CREATE TABLE shown ("
            + columns
            + ") WITH ('connector' = 'print');\n"
            + "INSERT INTO shown SELECT "
            + values
            + " FROM ("
            + query.sql()
            + ");\n";
    return new Case(Files.writeString(folder.resolve("job.sql"), script), script);
  }

  /** Applies a printed changelog, and counts the rows that remain. */
  static Map<String, Integer> materialise(String printed) {
    Map<String, Integer> rows = new TreeMap<>();
    for (Matcher line = PRINTED.matcher(printed); line.find(); ) {
      String row =
          DOUBLE
              .matcher(line.group(2))
              .replaceAll(
                  number ->
                      "~"
                          + new BigDecimal(number.group(1))
                              .round(new MathContext(12))
                              .stripTrailingZeros());
      rows.merge(row, line.group(1).equals("+") ? 1 : -1, Integer::sum);
    }
    rows.values().removeIf(count -> count == 0);
    return rows;
  }
}
