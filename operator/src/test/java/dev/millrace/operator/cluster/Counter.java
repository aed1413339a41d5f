package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * A job that needs no input: it numbers its rows, and counts them under three keys. Each row that
 * it writes shows both where its source stood and what its state held.
 */
final class Counter {
  static final String SQL =
      """
      CREATE TABLE numbers (n INT, seen AS PROCTIME()) WITH (
        'connector' = 'datagen', 'rows-per-second' = '50',
        'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '1000000');
      CREATE VIEW counted AS
        SELECT n, COUNT(*) OVER (PARTITION BY MOD(n, 3) ORDER BY seen) AS so_far FROM numbers;
      """;

  /** So many consecutive rows, up to {@code last}, were each published {@code times} times. */
  record Run(int times, int last) {}

  private Counter() {}

  /** A sink with these options, and the INSERT into it. */
  static String into(String table, String options) {
    return """
        CREATE TABLE %1$s (n INT, so_far BIGINT) WITH ('format' = 'csv', %2$s);
        INSERT INTO %1$s SELECT * FROM counted;
        """
        .formatted(table, options);
  }

  static String intoFiles(String folder) {
    return into("files", "'connector' = 'filesystem', 'path' = '" + folder + "'");
  }

  static String intoTopic(String broker, String topic) {
    return into(
        "topic",
        "'connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'sink.delivery-guarantee' = 'exactly-once'"
            .formatted(topic, broker));
  }

  /** Checks each row's count, and that none is missing, and tells how often they came. */
  static List<Run> runs(List<String> rows) {
    TreeMap<Integer, Integer> times = new TreeMap<>();
    for (String row : rows) {
      int n = Integer.parseInt(row.substring(0, row.indexOf(',')));
      assertThat(row).isEqualTo(n + "," + (n + 2) / 3);
      times.merge(n, 1, Integer::sum);
    }
    assertThat(times).isNotEmpty().hasSize(times.lastKey());
    List<Run> runs = new ArrayList<>();
    times.forEach(
        (n, count) -> {
          if (!count.equals(times.get(n + 1))) {
            runs.add(new Run(count, n));
          }
        });
    return runs;
  }

  static void assertEachOnce(List<String> rows) {
    assertThat(runs(rows)).extracting(Run::times).containsExactly(1);
  }
}
