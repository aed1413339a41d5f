package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.TestNamespace.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.testservers.KafkaBroker;
import dev.millrace.testservers.S3Server;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
@Tag("long")
@Tag("nodes")
class KafkaIT {
  private static final String JOB = "streams";
  private static final int PARTITIONS = 6;
  private static final int KEYS = 500;

  /** Each output row holds its key's count so far, so lost state shows like a lost record. */
  private static final String SQL =
      """
      CREATE TABLE input (id BIGINT, seen AS PROCTIME()) WITH (
        'connector' = 'kafka', 'topic' = 'input', 'properties.bootstrap.servers' = '%1$s',
        'scan.startup.mode' = 'earliest-offset', 'format' = 'csv');
      CREATE TABLE output (id BIGINT, padding STRING) WITH (
        'connector' = 'kafka', 'topic' = 'output', 'properties.bootstrap.servers' = '%1$s',
        'format' = 'csv');
      INSERT INTO output
      SELECT account + %2$d * (COUNT(*) OVER (PARTITION BY account ORDER BY seen) - 1), REPEAT('x', 400)
      FROM (SELECT MOD(id, %2$d) AS account, seen FROM input);
      """;

  private final AtomicLong sent = new AtomicLong();

  @Test
  void aJobWithStateInS3ScalesAcrossNodesAndOutlastsAnOutage(TestNamespace namespace)
      throws Exception {
    String host = namespace.cluster.hostAddress();
    try (S3Server s3 = S3Server.start(host);
        KafkaBroker kafka = KafkaBroker.start(host, Map.of())) {
      kafka.createTopic("input", PARTITIONS);
      kafka.createTopic("output", 2);
      namespace.apply(JOB, manifest(kafka, s3));
      namespace.awaitReady(JOB);

      whileFeeding(
          kafka,
          () -> {
            namespace.awaitCheckpoint(JOB);
            scale(namespace, 4);
            assertThat(
                    namespace.pods(JOB).stream().map(pod -> pod.getSpec().getNodeName()).distinct())
                .hasSizeGreaterThan(1);
            scale(namespace, 1);
          });
      awaitExact(kafka);

      feed(kafka, 5000);
      kafka.stop();
      JobStatus status =
          namespace.awaitStatus(JOB, seen -> seen.message().contains("does not answer"));
      assertThat(status.phase()).isEqualTo(Phase.RECOVERING);
      kafka.restart();
      feed(kafka, 1000);
      awaitExact(kafka);
      namespace.awaitReady(JOB);
      namespace.kubectl("delete", "sj", JOB);
    }
  }

  private static Map<String, ?> manifest(KafkaBroker kafka, S3Server s3) {
    return Map.of(
        "sql", SQL.formatted(kafka.address(), KEYS),
        "parallelism", 2,
        "storage", Map.of("uri", s3.uri("streams")),
        "checkpoints", Map.of("interval", "2s"),
        "env",
            s3.environment().entrySet().stream()
                .map(variable -> Map.of("name", variable.getKey(), "value", variable.getValue()))
                .toList());
  }

  private static void scale(TestNamespace namespace, int parallelism) {
    namespace.kubectl("scale", "sj", JOB, "--replicas=" + parallelism);
    namespace.awaitStatus(JOB, status -> status.parallelism() == parallelism);
    namespace.awaitReady(JOB);
    namespace.awaitCheckpoint(JOB);
  }

  /** Enough that a checkpoint's output goes to files in S3, and not only into its manifest. */
  private void whileFeeding(KafkaBroker kafka, Runnable work) throws InterruptedException {
    ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
    try {
      Future<?> feeding =
          feeder.scheduleWithFixedDelay(() -> feed(kafka, 200), 0, 400, TimeUnit.MILLISECONDS);
      work.run();
      assertThat(feeding).isNotDone();
    } finally {
      feeder.shutdown();
      assertThat(feeder.awaitTermination(2, TimeUnit.MINUTES)).isTrue();
    }
  }

  private void feed(KafkaBroker kafka, int count) {
    long from = sent.getAndAdd(count);
    kafka.send(
        LongStream.range(from, from + count)
            .mapToObj(
                id ->
                    new ProducerRecord<String, String>(
                        "input", (int) (id % PARTITIONS), null, String.valueOf(id)))
            .toList());
  }

  private void awaitExact(KafkaBroker kafka) {
    patiently().until(() -> kafka.values("output").size() >= sent.get());
    assertThat(
            kafka.values("output").stream()
                .map(row -> Long.valueOf(row.substring(0, row.indexOf(','))))
                .sorted()
                .toList())
        .isEqualTo(LongStream.range(0, sent.get()).boxed().toList());
  }
}
