package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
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
  @Tag("long")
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
  void aJobWhoseStorageRefusesWritesGoesInTimeAndItsSuccessorMustTakeOver(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    namespace.awaitReady(JOB);

    namespace.shell("find /data/millrace -type d -exec chmod a-w {} +");
    namespace.edit(JOB, Map.of("handover", Map.of("timeout", "12s")));
    namespace.awaitStatus(JOB, status -> status.message().contains("/data/millrace/ledger"));
    namespace.delete(JOB);
    assertThat(namespace.reasons(JOB)).endsWith("NotReleased");

    namespace.shell("find /data/millrace -type d -exec chmod ug+w {} +");
    ledger.apply();
    assertThat(namespace.awaitStalled(JOB, "StorageInUse").message()).contains("takeOverNonce");
    ledger.apply(Map.of("takeOverNonce", 1));
    namespace.awaitReady(JOB);
    ledger.assertExact("first");
  }

  @Test
  void aJobWhoseWorkersAreDeletedFirstIsWoundUpByAChoresPod(TestNamespace namespace) {
    namespace.createClaim("disk");
    namespace.startToolbox("disk", "");
    Map<String, ?> spec =
        Map.of(
            "sql",
            BOUNDED.replace("'datagen',", "'datagen', 'rows-per-second' = '50',"),
            "storage",
            Map.of("claimName", "disk"),
            "checkpoints",
            Map.of("interval", "300ms"));
    namespace.apply("numbers", spec);
    namespace.awaitReady("numbers");
    namespace.delete("numbers", "--cascade=foreground");
    assertThat(namespace.events("numbers"))
        .last()
        .extracting(Event::getMessage)
        .asString()
        .contains("resumes from")
        .doesNotContain("published only then");
    // A StatefulSet that is deleted in the foreground stays until its pods have gone.
    TestNamespace.patiently().until(() -> namespace.statefulSets().isEmpty());

    namespace.apply("numbers", spec);
    namespace.awaitStatus("numbers", status -> status.reason().equals("Finished"));
    assertThat(namespace.published("/data/out").stream().map(Integer::valueOf).sorted())
        .containsExactlyElementsOf(IntStream.rangeClosed(1, 500).boxed().toList());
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
    namespace.apply(
        "misspelt",
        Map.of(
            "sql",
            BOUNDED,
            "podTemplate",
            Map.of("spec", Map.of("nodeSelecter", Map.of("a", "b")))));
    Map<String, ?> volume = Map.of("name", "host", "hostPath", Map.of("path", "/nothing"));
    namespace.apply(
        "host-path",
        Map.of("sql", BOUNDED, "podTemplate", Map.of("spec", Map.of("volumes", List.of(volume)))));

    assertThat(namespace.awaitStalled("no-claim", "CannotCreatePods").message()).contains("absent");
    assertThat(namespace.awaitStalled("no-image", "CannotStart").message())
        .contains("InvalidImageName");
    assertThat(namespace.awaitStalled("no-room", "CannotCreatePods").message())
        .contains("memory limit");
    assertThat(namespace.awaitStalled("no-program", "Refused").phase()).isEqualTo(Phase.FAILED);

    assertThat(namespace.awaitStalled("misspelt", "CannotCreatePods").message())
        .contains("nodeSelecter");
    assertThat(namespace.awaitStalled("host-path", "NotAllowed").message()).contains("hostPath");

    namespace.kubectl("delete", "sj", "--all", "--timeout=60s");
    TestNamespace.patiently().until(() -> namespace.statefulSets().isEmpty());
    assertThat(namespace.kubectl("get", "pvc", "-o", "name")).contains("no-program-state");
  }

  @Test
  void theApiServerTurnsDownABadSpec(TestNamespace namespace) {
    List<Map.Entry<String, Object>> mistakes =
        List.of(
            Map.entry("parallelism", -1),
            Map.entry("slotsPerPod", 0),
            Map.entry("resources", Map.of("limits", Map.of("memory", "1Gi512Mi"))),
            Map.entry("resources", Map.of("requests", Map.of("memory", ""))),
            Map.entry("maxParallelism", 40_000),
            Map.entry("checkpoints", Map.of("interval", "soon")),
            Map.entry("checkpoints", Map.of("retain", 0)),
            Map.entry("storage", Map.of("uri", "gs://bucket/state")),
            Map.entry("storage", Map.of("uri", "s3://bucket/state", "claimName", "both")),
            Map.entry("jars", List.of("http://host/plain.jar")),
            Map.entry("savepoints", Map.of("schedule", "61 * * * *")),
            Map.entry("handover", Map.of("strategy", "Recreate")),
            Map.entry("handover", Map.of("timeout", "soon")),
            Map.entry("restoreFrom", Map.of("nonce", 1)),
            Map.entry("restoreFrom", Map.of("empty", false)),
            Map.entry("restoreFrom", Map.of("empty", true, "savepoint", "both")),
            Map.entry("autoscaling", Map.of("min", 3, "max", 2)),
            Map.entry("autoscaling", Map.of("max", 2, "targetUtilization", 7)),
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
