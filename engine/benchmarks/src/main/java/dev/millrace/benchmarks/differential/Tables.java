package dev.millrace.benchmarks.differential;

import dev.millrace.benchmarks.differential.Relation.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The input of generated queries: two tables of events, and one changelog. */
final class Tables {
  static final Relation LEFT = events("events1");
  static final Relation RIGHT = events("events2");
  static final Relation CHANGES = new Relation("SELECT * FROM changes", types(), false);

  private static final String COLUMNS =
      "c0 INT, c1 BIGINT, c2 DECIMAL(10, 2), c3 DOUBLE, c4 STRING, c5 STRING, c6 BOOLEAN, c7 DATE,"
          + " c8 TIMESTAMP(3)";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS");
  private static final LocalDateTime START = LocalDateTime.of(2024, 2, 28, 23, 59, 20);
  private static final int ROWS = 30;

  private final Dice dice;

  Tables(Dice dice) {
    this.dice = dice;
  }

  /** Writes the files, and returns the statements that declare them. */
  String write(Path folder) throws IOException {
    Files.createDirectories(folder);
    StringBuilder statements = new StringBuilder();
    for (String name : List.of("events1", "events2", "changes")) {
      boolean timed = !name.equals("changes");
      Path file = Files.write(folder.resolve(name + ".json"), timed ? eventLines() : changeLines());
      statements.append(
          "CREATE TABLE %s (%s%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = '%s');\n"
              .formatted(
                  name,
                  COLUMNS,
                  timed ? ", ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '20' SECOND" : "",
                  file.toAbsolutePath().toString().replace("'", "''"),
                  timed ? "json" : "debezium-json"));
    }
    return statements.toString();
  }

  /** Out of order, but within the watermark's delay, and each at a time of its own. */
  private List<String> eventLines() {
    List<String> lines = new ArrayList<>();
    long second = 0;
    for (int row = 0; row < ROWS; row++) {
      second += dice.oneIn(8) ? 15 : dice.between(1, 3);
      String time =
          TIME.format(START.plusSeconds(second).plusNanos(dice.between(0, 1) * 500_000_000L));
      lines.add(row(", \"ts\": \"" + time + "\""));
    }
    for (int row = 1; row < ROWS; row += 2) {
      if (dice.oneIn(2)) {
        lines.add(row - 1, lines.remove(row));
      }
    }
    return lines;
  }

  private List<String> changeLines() {
    List<String> live = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (int change = 0; change < ROWS; change++) {
      String op = live.size() < 3 ? "c" : dice.pick("c", "c", "u", "d");
      String before = op.equals("c") ? "null" : live.remove(dice.between(0, live.size() - 1));
      String after = op.equals("d") ? "null" : row("");
      if (!op.equals("d")) {
        live.add(after);
      }
      lines.add("{\"before\": %s, \"after\": %s, \"op\": \"%s\"}".formatted(before, after, op));
    }
    return lines;
  }

  private String row(String more) {
    List<String> values =
        List.of(
            "" + dice.between(-1, 4),
            "" + (dice.oneIn(2) ? dice.between(-3, 8) : dice.between(-100_000, 100_000)),
            dice.between(-99, 300) + "." + dice.pick("00", "05", "50", "99"),
            // Quarters add up exactly, in any order.
            "" + dice.between(-40, 200) / 4.0,
            quote(dice.pick("a", "b", "B", "cc", "")),
            quote(
                dice.pick(
                    "Hello world",
                    " pad ",
                    "x,y,z",
                    "12",
                    "-7.5",
                    "naïve",
                    "a_b%",
                    "b",
                    "2024-03-01")),
            "" + dice.oneIn(2),
            quote(LocalDate.of(2023, 12, 25).plusDays(dice.between(0, 14) * 6L).toString()),
            quote(
                TIME.format(
                    START.plusNanos(dice.between(-500_000_000, 500_000_000) * 9_000_000L))));
    StringJoiner fields = new StringJoiner(", ", "{", more + "}");
    for (int i = 0; i < values.size(); i++) {
      fields.add("\"c" + i + "\": " + (dice.oneIn(8) ? "null" : values.get(i)));
    }
    return fields.toString();
  }

  private static String quote(String text) {
    return '"' + text + '"';
  }

  private static Relation events(String table) {
    return new Relation("SELECT * FROM " + table, types(), true);
  }

  private static List<SqlType> types() {
    return List.of(
        SqlType.INT,
        SqlType.INT,
        SqlType.DECIMAL,
        SqlType.DOUBLE,
        SqlType.STRING,
        SqlType.STRING,
        SqlType.BOOLEAN,
        SqlType.DATE,
        SqlType.TIMESTAMP);
  }
}
