package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
class LifecycleIT {
  private static final String BOUNDED =
      """
      CREATE TABLE numbers (n INT) WITH (
        'connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '500');
      CREATE TABLE saved (n INT) WITH ('connector' = 'filesystem', 'path' = '/data/out', 'format' = 'csv');
      INSERT INTO saved SELECT n FROM numbers;
      """;

  @Test
  void aSuspendedMovedOrDeletedJobGoesOnWhereItStopped(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    namespace.awaitReady(JOB);

    namespace.kubectl("delete", "sj", JOB, "--timeout=120s");
    assertThat(namespace.events(JOB))
        .extracting(Event::getReason)
        .endsWith("Deleted")
        .contains("Savepoint");
    ledger.apply();
    namespace.awaitReady(JOB);
    assertThat(namespace.events(JOB))
        .extracting(Event::getMessage)
        .anyMatch(message -> message.startsWith("Resuming from savepoint"));

    // This takes the workers away before the operator can ask them for anything.
    namespace.kubectl("delete", "sj", JOB, "--cascade=foreground", "--timeout=120s");
    ledger.apply();
    namespace.awaitReady(JOB);

    namespace.kubectl("scale", "sj", JOB, "--replicas=0");
    JobStatus suspended = namespace.awaitReady(JOB);
    assertThat(suspended.phase()).isEqualTo(Phase.SUSPENDED);
    assertThat(suspended.lastCheckpoint()).isEqualTo(suspended.lastSavepoint());
    TestNamespace.patiently().until(() -> namespace.pods(JOB).isEmpty());

    namespace.edit(JOB, Map.of("parallelism", 1, "storage", Map.of("uri", "file:///data/empty")));
    assertThat(namespace.awaitStalled(JOB, "StateLost").message())
        .contains(suspended.lastSavepoint().uri());

    namespace.shell("mv /data/millrace/ledger /data/moved");
    namespace.edit(
        JOB,
        Map.of("parallelism", 3, "slotsPerPod", 3, "storage", Map.of("uri", "file:/data/moved/")));
    assertThat(namespace.awaitReady(JOB).parallelism()).isEqualTo(3);
    ledger.assertExact("first");
  }

  @Test
  void aBoundedJobWithTheLongestNameFinishesOnceAndGivesUpItsPods(TestNamespace namespace) {
    String job = "9." + "long-name.".repeat(25) + "x";
    namespace.createClaim("disk");
    namespace.startToolbox("disk", "");
    Map<String, ?> spec = Map.of("sql", BOUNDED, "storage", Map.of("claimName", "disk"));
    namespace.apply(job, spec);
    namespace.awaitStatus(job, status -> status.reason().equals("Finished"));
    TestNamespace.patiently().until(() -> namespace.pods(job).isEmpty());

    namespace.edit(job, Map.of("parallelism", 2));
    assertThat(namespace.awaitReady(job).phase()).isEqualTo(Phase.FINISHED);
    namespace.kubectl("delete", "sj", job, "--timeout=120s");
    namespace.apply(job, spec);
    assertThat(namespace.awaitReady(job).phase()).isEqualTo(Phase.FINISHED);

    assertThat(namespace.published("/data/out").stream().map(Integer::valueOf).sorted())
        .containsExactlyElementsOf(IntStream.rangeClosed(1, 500).boxed().toList());
  }

  @Test
  void jobsThatNeverStartedSayWhyAndCanBeDeleted(TestNamespace namespace) {
    namespace.apply("no-claim", Map.of("sql", BOUNDED, "storage", Map.of("claimName", "absent")));
    namespace.apply("no-image", Map.of("sql", BOUNDED, "image", "Not/An/Image"));
    namespace.apply(
        "no-room",
        Map.of(
            "sql",
            BOUNDED,
            "resources",
            Map.of("limits", Map.of("memory", "1Gi"), "requests", Map.of("memory", "2Gi"))));
    namespace.apply("no-program", Map.of("sql", "SELEKT"));

    assertThat(namespace.awaitStalled("no-claim", "CannotCreatePods").message()).contains("absent");
    assertThat(namespace.awaitStalled("no-image", "CannotStart").message())
        .contains("InvalidImageName");
    assertThat(namespace.awaitStalled("no-room", "CannotCreatePods").message())
        .contains("memory limit");
    assertThat(namespace.awaitStalled("no-program", "Refused").phase()).isEqualTo(Phase.FAILED);

    namespace.kubectl("delete", "sj", "--all", "--timeout=60s");
    assertThat(namespace.kubectl("get", "statefulsets", "-o", "name")).isEmpty();
    assertThat(namespace.kubectl("get", "pvc", "-o", "name")).contains("no-program-state");
  }

  @Test
  void theApiServerTurnsDownABadSpec(TestNamespace namespace) {
    List<Map.Entry<String, Object>> mistakes =
        List.of(
            Map.entry("parallelism", -1),
            Map.entry("slotsPerPod", 0),
            Map.entry("maxParallelism", 40_000),
            Map.entry("checkpoints", Map.of("interval", "soon")),
            Map.entry("checkpoints", Map.of("retain", 0)),
            Map.entry("storage", Map.of("uri", "s3://bucket/state")),
            Map.entry("storage", Map.of("uri", "file:///tmp/state")),
            Map.entry("storage", Map.of("uri", "file:///data/../tmp")),
            Map.entry("config", Map.of("parallelism.default", "2")));
    for (Map.Entry<String, Object> mistake : mistakes) {
      Shell.Result result =
          namespace.tryApply("bad", Map.of("sql", BOUNDED, mistake.getKey(), mistake.getValue()));
      assertThat(result.error())
          .as("%s", mistake)
          .contains("is invalid", "spec." + mistake.getKey());
    }
    assertThat(namespace.tryApply("bad", Map.of()).error()).contains("exactly one of sql and java");
  }
}
