package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.TestNamespace.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testservers.KafkaBroker;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(OnCluster.class)
@Isolated("Busy time means little while other jobs take the cores.")
@Tag("long")
class AutoscalingIT {
  private static final String JOB = "elastic";
  private static final int PARTITIONS = 12;
  private static final int KEYS = 500;

  /** Half of what one subtask can take. */
  private static final int RATE = 1000 / Waiting.MILLIS / 2;

  private static final Duration SETTLING = Duration.ofMinutes(5);

  /** Each output row holds its key's count so far, so lost state shows like a lost record. */
  private static final String SQL =
      """
      CREATE FUNCTION waiting AS '%1$s';
      CREATE TABLE input (id BIGINT, seen AS PROCTIME()) WITH (
        'connector' = 'kafka', 'topic' = 'input', 'properties.bootstrap.servers' = '%2$s',
        'scan.startup.mode' = 'earliest-offset', 'format' = 'csv');
      CREATE TABLE output (id BIGINT) WITH (
        'connector' = 'kafka', 'topic' = 'output', 'properties.bootstrap.servers' = '%2$s',
        'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'elastic',
        'format' = 'csv');
      INSERT INTO output
        SELECT account + %3$d * (COUNT(*) OVER (PARTITION BY account ORDER BY seen) - 1)
        FROM (SELECT MOD(waiting(id), %3$d) AS account, seen FROM input);
      """;

  @Test
  void aFourfoldStepAndItsEndTakeAtMostTwoRescalesEach(TestNamespace namespace) throws Exception {
    try (KafkaBroker kafka = KafkaBroker.start(namespace.cluster.hostAddress(), Map.of())) {
      kafka.createTopic("input", PARTITIONS);
      kafka.createTopic("output", 1);
      Map<String, ?> manifest = manifest(namespace, kafka);
      namespace.apply(JOB, manifest);
      namespace.awaitReady(JOB);

      long rows;
      try (Feed feed = new Feed(kafka)) {
        awaitCheckpoints(namespace, 3);
        feed.rate = 4 * RATE;
        patiently().atMost(SETTLING).until(() -> namespace.status(JOB).parallelism() > 1);
        namespace.awaitReady(JOB);
        patiently()
            .atMost(SETTLING)
            .until(() -> feed.sent - kafka.values("output").size() < 15L * feed.rate);
        List<String> pods = podIds(namespace);
        // Long enough for another decision, had catching up or applying again called for one.
        for (int again = 0; again < 4; again++) {
          namespace.apply(JOB, manifest);
          awaitCheckpoints(namespace, 2);
        }
        int ups = decisions(namespace).size();
        assertThat(ups).as("%s", decisions(namespace)).isBetween(1, 2);
        assertThat(namespace.awaitReady(JOB).parallelism()).isBetween(3, 6);
        assertThat(podIds(namespace)).containsAll(pods);

        feed.rate = RATE;
        patiently().atMost(SETTLING).until(() -> namespace.status(JOB).parallelism() == 1);
        namespace.awaitReady(JOB);
        awaitCheckpoints(namespace, 10);
        assertThat(decisions(namespace)).hasSizeBetween(ups + 1, ups + 2);
        assertThat(namespace.status(JOB).parallelism()).isEqualTo(1);
        rows = feed.stop();
      }

      patiently().until(() -> kafka.values("output").size() >= rows);
      namespace.awaitCheckpoint(JOB);
      assertThat(kafka.values("output").stream().map(Long::valueOf).sorted().toList())
          .isEqualTo(LongStream.range(0, rows).boxed().toList());
      decisions(namespace).forEach(System.out::println);
      namespace.kubectl("delete", "sj", JOB);
    }
  }

  private static Map<String, ?> manifest(TestNamespace namespace, KafkaBroker kafka)
      throws IOException {
    String entry = Waiting.class.getName().replace('.', '/') + ".class";
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes);
        InputStream code = Waiting.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new JarEntry(entry));
      code.transferTo(jar);
    }
    namespace
        .cluster
        .client
        .configMaps()
        .inNamespace(namespace.name)
        .resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName("jars")
                .endMetadata()
                .addToBinaryData(
                    "waiting.jar", Base64.getEncoder().encodeToString(bytes.toByteArray()))
                .build())
        .create();
    String spec =
        """
        autoscaling: {min: 1, max: 8}
        slotsPerPod: 2
        checkpoints: {interval: 5s}
        jars: [/jars/waiting.jar]
        podTemplate:
          spec:
            volumes: [{name: functions, configMap: {name: jars}}]
            containers: [{name: worker, volumeMounts: [{name: functions, mountPath: /jars}]}]
        """;
    Map<String, Object> manifest = Chart.yaml(spec);
    manifest.put("sql", SQL.formatted(Waiting.class.getName(), kafka.address(), KEYS));
    return manifest;
  }

  private static void awaitCheckpoints(TestNamespace namespace, int count) {
    long last = namespace.status(JOB).lastCheckpoint().id() + count;
    namespace.awaitStatus(JOB, status -> status.lastCheckpoint().id() >= last);
  }

  private static List<String> decisions(TestNamespace namespace) {
    return namespace.events(JOB).stream()
        .filter(event -> event.getReason().startsWith("Autoscale"))
        .map(Event::getMessage)
        .toList();
  }

  private static List<String> podIds(TestNamespace namespace) {
    return namespace.pods(JOB).stream().map(pod -> pod.getMetadata().getUid()).toList();
  }

  /** Sends the numbers from 0 up, at a rate that the test changes. */
  private static final class Feed implements AutoCloseable {
    private static final int TICKS_PER_SECOND = 5;

    volatile int rate = RATE;
    volatile long sent;

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final KafkaProducer<String, String> producer;

    Feed(KafkaBroker kafka) {
      producer = kafka.producer(Map.of());
      var unused =
          clock.scheduleAtFixedRate(this::tick, 0, 1000 / TICKS_PER_SECOND, TimeUnit.MILLISECONDS);
    }

    long stop() throws InterruptedException {
      clock.shutdown();
      assertThat(clock.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
      producer.flush();
      return sent;
    }

    @Override
    public void close() {
      clock.shutdownNow();
      producer.close();
    }

    private void tick() {
      long end = sent + rate / TICKS_PER_SECOND;
      for (long id = sent; id < end; id++) {
        var unused =
            producer.send(new ProducerRecord<>("input", (int) (id % PARTITIONS), null, "" + id));
      }
      sent = end;
    }
  }
}
