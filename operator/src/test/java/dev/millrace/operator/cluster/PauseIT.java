package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.TestNamespace.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobStatus;
import dev.millrace.testservers.S3Server;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Rescales and upgrades a job with about 1 GB of state, checks its output, and prints the longest
 * gap in it beside the pause that the status gives. {@code -Dmillrace.keys} sets another size.
 */
@ExtendWith(OnCluster.class)
@Tag("long")
@Isolated
class PauseIT {
  private static final String JOB = "large";
  private static final long KEYS = Long.getLong("millrace.keys", 10_000_000);

  /** Each tick visits a key that the fill has given 100 bytes, and shows what it finds there. */
  private static final String SQL =
      """
      CREATE TABLE fill (id BIGINT, payload STRING) WITH (
        'connector' = 'datagen', 'rows-per-second' = '100000000', 'fields.payload.length' = '100',
        'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '%1$d');
      CREATE TABLE ticks (tick BIGINT) WITH (
        'connector' = 'datagen', 'rows-per-second' = '200',
        'fields.tick.kind' = 'sequence', 'fields.tick.start' = '0', 'fields.tick.end' = '%1$d');
      CREATE TABLE shown (tick BIGINT, visits BIGINT, bytes INT, version STRING)
        WITH ('connector' = 'print');
      INSERT INTO shown
      SELECT tick, visits, CHAR_LENGTH(payload), '%2$s' FROM (
        SELECT MAX(tick) AS tick, COUNT(*) AS visits, MAX(payload) AS payload
        FROM (
          SELECT id, payload, CAST(NULL AS BIGINT) AS tick FROM fill
          UNION ALL SELECT MOD(tick * 1000003, %1$d + 1), CAST(NULL AS STRING), tick FROM ticks)
        GROUP BY id)
      WHERE tick IS NOT NULL;
      """;

  private static final Pattern LINE =
      Pattern.compile("(\\S+) (?:\\d+> )?\\+[IU]\\[(\\d+), (\\d+), (\\w+), (\\w+)]");

  private record Shown(Instant time, long tick, boolean foundState, String version) {}

  private final Queue<Shown> shown = new ConcurrentLinkedQueue<>();
  private final Set<String> followed = new HashSet<>();

  @Test
  void onTheDefaultVolume(TestNamespace namespace) {
    measure(namespace, "volume", Map.of());
  }

  @Test
  void inS3(TestNamespace namespace) throws Exception {
    try (S3Server s3 = S3Server.start(namespace.cluster.hostAddress())) {
      List<?> variables =
          s3.environment().entrySet().stream()
              .map(variable -> Map.of("name", variable.getKey(), "value", variable.getValue()))
              .toList();
      measure(namespace, "S3", Map.of("storage", Map.of("uri", s3.uri(JOB)), "env", variables));
    }
  }

  private void measure(TestNamespace namespace, String storage, Map<String, ?> fields) {
    Map<String, Object> spec = new HashMap<>(fields);
    spec.put("sql", SQL.formatted(KEYS - 1, "first"));
    spec.put("parallelism", 2);
    ScheduledExecutorService follower = Executors.newSingleThreadScheduledExecutor();
    try {
      Future<?> following =
          follower.scheduleWithFixedDelay(() -> follow(namespace), 0, 500, TimeUnit.MILLISECONDS);
      namespace.apply(JOB, spec);
      patiently().atMost(Duration.ofMinutes(10)).until(this::isFilled);
      namespace.awaitCheckpoint(JOB);
      namespace.awaitCheckpoint(JOB);
      change(namespace, storage + ", 2 to 3", Map.of("parallelism", 3), "first");
      change(namespace, storage + ", 3 to 2", Map.of("parallelism", 2), "first");
      change(
          namespace,
          storage + ", upgrade",
          Map.of("sql", SQL.formatted(KEYS - 1, "second")),
          "second");
      assertThat(following).isNotDone();
      assertThat(namespace.pods(JOB))
          .allMatch(pod -> pod.getStatus().getContainerStatuses().get(0).getRestartCount() == 0);
      namespace.delete(JOB);
    } finally {
      follower.shutdownNow();
    }
  }

  private void change(TestNamespace namespace, String name, Map<String, ?> edit, String version) {
    Instant edited = Instant.now();
    namespace.edit(JOB, edit);
    JobStatus status = namespace.awaitReady(JOB);
    Instant ready = Instant.now();
    patiently().until(() -> shown.stream().anyMatch(row -> row.time.isAfter(ready.plusSeconds(3))));

    List<Shown> rows =
        shown.stream()
            .filter(
                row ->
                    row.time.isAfter(edited.minusSeconds(1))
                        && row.time.isBefore(ready.plusSeconds(1)))
            .sorted(Comparator.comparing(Shown::time))
            .toList();
    assertThat(rows).allMatch(Shown::foundState);
    assertThat(rows.stream().map(Shown::tick)).doesNotHaveDuplicates();
    assertThat(rows.get(rows.size() - 1).version).isEqualTo(version);
    long gap =
        IntStream.range(1, rows.size())
            .mapToLong(i -> Duration.between(rows.get(i - 1).time, rows.get(i).time).toMillis())
            .max()
            .orElseThrow();
    System.out.printf(
        "%s: longest gap %d ms, pauseMillis %d, edit to Ready %d ms%n",
        name, gap, status.lastHandover().pauseMillis(), Duration.between(edited, ready).toMillis());
  }

  /** Ticks visit keys all over, so while the fill lasts some of them find nothing. */
  private boolean isFilled() {
    List<Shown> rows = List.copyOf(shown);
    return rows.size() > 1000
        && rows.subList(rows.size() - 1000, rows.size()).stream().allMatch(Shown::foundState);
  }

  private void follow(TestNamespace namespace) {
    for (Pod pod : namespace.pods(JOB)) {
      if (pod.getStatus().getPhase().equals("Running")
          && followed.add(pod.getMetadata().getUid())) {
        LogWatch log = namespace.cluster.client.pods().resource(pod).usingTimestamps().watchLog();
        Thread reader = new Thread(() -> read(log));
        reader.setDaemon(true);
        reader.start();
      }
    }
  }

  private void read(LogWatch log) {
    try (log;
        Scanner lines = new Scanner(log.getOutput(), UTF_8)) {
      while (lines.hasNextLine()) {
        Matcher row = LINE.matcher(lines.nextLine());
        if (row.matches()) {
          boolean found = row.group(3).equals("2") && row.group(4).equals("100");
          shown.add(
              new Shown(
                  Instant.parse(row.group(1)), Long.parseLong(row.group(2)), found, row.group(5)));
        }
      }
    }
  }
}
