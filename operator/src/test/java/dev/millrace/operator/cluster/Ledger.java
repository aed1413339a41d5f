package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A job whose right output is known, with input that flows all the while. It copies and joins each
 * record, and sums by account in short windows and in one that stays open to the end, so a record
 * or a piece of state that any handover loses or doubles shows.
 */
final class Ledger {
  static final String JOB = "ledger";

  private static final int ROWS_PER_FILE = 100;
  private static final int ACCOUNTS = 37;
  private static final int PAIR_DISTANCE = 250;
  private static final int ROWS_PER_SHORT_WINDOW = 1000;

  /** A row's time is its id times 10 ms. The last row is days ahead, and closes every window. */
  private static final String FEED =
      """
      mkdir -p /data/in; cd /data
      for ((file = 0; ; file++)); do
        [[ ! -e stop ]] || break
        seq $((file * %1$d)) $((file * %1$d + %1$d - 1)) >next
        mv next in/$((1000000 + file)).csv
        sleep 0.5
      done
      echo 99999999 >next; mv next in/9999999.csv
      echo $file >next; mv next files
      """
          .formatted(ROWS_PER_FILE);

  private static final String SQL =
      """
      CREATE TABLE entries (
        id BIGINT, account AS MOD(id, %1$d), booked AS TO_TIMESTAMP_LTZ(id * 10, 3),
        WATERMARK FOR booked AS booked - INTERVAL '0.001' SECOND
      ) WITH ('connector' = 'filesystem', 'path' = '/data/in', 'format' = 'csv', 'source.monitor-interval' = '200ms');
      CREATE TABLE copies (id BIGINT, edition STRING)
        WITH ('connector' = 'filesystem', 'path' = '/data/copies', 'format' = 'csv');
      CREATE TABLE short_sums (account BIGINT, entries BIGINT, total BIGINT)
        WITH ('connector' = 'filesystem', 'path' = '/data/short', 'format' = 'csv');
      CREATE TABLE long_sums (account BIGINT, entries BIGINT, total BIGINT)
        WITH ('connector' = 'filesystem', 'path' = '/data/long', 'format' = 'csv');

      CREATE TABLE pairs (earlier BIGINT, later BIGINT)
        WITH ('connector' = 'filesystem', 'path' = '/data/pairs', 'format' = 'csv');

      INSERT INTO copies SELECT id, '%2$s' FROM entries WHERE id < 99999999;
      INSERT INTO pairs SELECT a.id, b.id FROM entries a JOIN entries b ON a.id + %3$d = b.id;
      INSERT INTO short_sums SELECT account, COUNT(*), SUM(id)
        FROM TABLE(TUMBLE(TABLE entries, DESCRIPTOR(booked), INTERVAL '10' SECOND))
        GROUP BY account, window_start, window_end;
      INSERT INTO long_sums SELECT account, COUNT(*), SUM(id)
        FROM TABLE(TUMBLE(TABLE entries, DESCRIPTOR(booked), INTERVAL '1' DAY))
        GROUP BY account, window_start, window_end;
      """;

  private final TestNamespace namespace;

  /** Starts the input. */
  Ledger(TestNamespace namespace) {
    this(namespace, "ReadWriteOnce");
  }

  Ledger(TestNamespace namespace, String accessMode) {
    this.namespace = namespace;
    namespace.createClaim("books", accessMode);
    namespace.startToolbox("books", FEED);
  }

  /** The edition is written beside each copied record; changing it keeps all state. */
  static String sql(String edition) {
    return SQL.formatted(ACCOUNTS, edition, PAIR_DISTANCE);
  }

  void apply() {
    apply(Map.of());
  }

  /** Applies the job with these fields in place of, or beside, its own. */
  void apply(Map<String, ?> fields) {
    Map<String, Object> spec =
        new HashMap<>(
            Map.of(
                "sql",
                sql("first"),
                "storage",
                Map.of("claimName", "books"),
                "checkpoints",
                Map.of("interval", "1s")));
    spec.putAll(fields);
    namespace.apply(JOB, spec);
  }

  /** Ends the input, suspends the job, and checks each sink row for row. */
  void assertExact(String... editions) {
    long rows =
        ROWS_PER_FILE
            * Long.parseLong(
                namespace
                    .shell("touch /data/stop; until cat /data/files; do sleep 0.2; done")
                    .strip());
    TestNamespace.patiently().until(() -> namespace.published("/data/long").size() >= ACCOUNTS);
    namespace.suspend(JOB);

    assertThat(namespace.published("/data/long").stream().sorted())
        .containsExactlyElementsOf(sums(rows, rows));
    assertThat(namespace.published("/data/short").stream().sorted())
        .containsExactlyElementsOf(sums(rows, ROWS_PER_SHORT_WINDOW));
    assertThat(namespace.published("/data/pairs").stream().sorted().toList())
        .isEqualTo(
            LongStream.range(PAIR_DISTANCE, rows)
                .mapToObj(id -> (id - PAIR_DISTANCE) + "," + id)
                .sorted()
                .toList());
    List<String[]> copies =
        namespace.published("/data/copies").stream().map(line -> line.split(",")).toList();
    assertThat(copies.stream().map(copy -> Long.valueOf(copy[0])).sorted().toList())
        .isEqualTo(LongStream.range(0, rows).boxed().toList());
    assertThat(copies.stream().map(copy -> copy[1]).distinct()).containsExactlyInAnyOrder(editions);
  }

  private static List<String> sums(long rows, long rowsPerWindow) {
    Map<List<Long>, LongSummaryStatistics> groups =
        LongStream.range(0, rows)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    id -> List.of(id % ACCOUNTS, id / rowsPerWindow),
                    Collectors.summarizingLong(id -> id)));
    return groups.entrySet().stream()
        .map(
            group ->
                group.getKey().get(0)
                    + ","
                    + group.getValue().getCount()
                    + ","
                    + group.getValue().getSum())
        .sorted()
        .toList();
  }
}
