package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
class HandoverIT {
  /** A further count, which comes ahead of the ledger's own. */
  private static final String COUNT =
      """
      CREATE TABLE %1$s (account BIGINT, entries BIGINT) WITH ('connector' = 'blackhole');
      INSERT INTO %1$s SELECT account, COUNT(*) FROM %2$s GROUP BY account;
      INSERT INTO copies""";

  private long lastSavepoint;

  @Test
  void rescalingRegroupingAndCrashesLoseNothing(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply(Map.of("slotsPerPod", 2));
    String revision = namespace.awaitReady(JOB).revision();

    namespace.edit(JOB, Map.of("parallelism", 5));
    awaitHandover(namespace, "Rescale", 5, 3);
    namespace.kubectl(
        "delete", "pod", namespace.pods(JOB).get(2).getMetadata().getName(), "--wait=false");
    namespace.awaitStatus(JOB, status -> status.phase() == Phase.RECOVERING);
    namespace.awaitReady(JOB);
    for (int parallelism : List.of(2, 1)) {
      namespace.kubectl("scale", "sj", JOB, "--replicas=" + parallelism);
      assertThat(awaitHandover(namespace, "Rescale", parallelism, 1).revision())
          .isEqualTo(revision);
    }

    namespace.edit(JOB, Map.of("sql", Ledger.sql("second"), "maxParallelism", 7, "parallelism", 2));
    assertThat(awaitHandover(namespace, "Upgrade", 2, 1).revision()).isNotEqualTo(revision);

    assertThat(namespace.statefulSets()).hasSize(1);
    assertThat(namespace.reasons(JOB))
        .containsSubsequence(
            Collections.nCopies(4, List.of("Prepare", "Savepoint", "Restore", "Confirm", "Running"))
                .stream()
                .flatMap(List::stream)
                .toList())
        .doesNotContain("SavepointSkipped", "RollingBack");
    ledger.assertExact("first", "second");
  }

  @Test
  void badEditsLeaveTheJobRunning(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    namespace.awaitReady(JOB);
    Pod worker = namespace.pods(JOB).get(0);

    namespace.edit(JOB, Map.of("sql", "CREATE TABLE t (a INT) WITH ('password' 'hunter2');"));
    assertStalledButRunning(namespace, "Refused", "spec.sql:1");

    // Nothing listens on the node's own port 1, so the pull fails without leaving the node.
    Map<String, ?> brief = Map.of("timeout", "4s");
    namespace.edit(
        JOB,
        Map.of("sql", Ledger.sql("second"), "image", "localhost:1/missing:1", "handover", brief));
    assertStalledButRunning(namespace, "CannotStart", "localhost:1/missing:1");
    namespace.awaitCheckpoint(JOB);
    assertStalledButRunning(namespace, "CannotStart", "localhost:1/missing:1");

    namespace.edit(
        JOB,
        Map.of(
            "storage",
            Map.of("uri", "file:///data/elsewhere"),
            "handover",
            Map.of("timeout", "5m")));
    assertStalledButRunning(namespace, "StorageChanged", "file:///data/elsewhere");

    assertThat(namespace.pods(JOB))
        .singleElement()
        .satisfies(
            pod -> {
              assertThat(pod.getMetadata().getUid()).isEqualTo(worker.getMetadata().getUid());
              assertThat(pod.getStatus().getContainerStatuses().get(0).getRestartCount()).isZero();
            });
    assertThat(namespace.status(JOB).lastSavepoint()).isNull();
    assertThat(namespace.events(JOB))
        .extracting(Event::getMessage)
        .noneMatch(message -> message.contains("hunter2"));

    // This time the image is corrected while the new pod still waits for it.
    namespace.edit(JOB, Map.of("storage", Collections.singletonMap("uri", null)));
    TestNamespace.patiently().until(() -> namespace.pods(JOB).size() == 2);
    namespace.edit(JOB, Map.of("image", namespace.cluster.image));
    awaitHandover(namespace, "Upgrade", 1, 1);
    assertThat(namespace.statefulSets()).hasSize(1);
    ledger.assertExact("first", "second");
  }

  @Test
  void anEditLosesOnlyTheStateThatIsNamed(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    namespace.awaitReady(JOB);
    namespace.edit(JOB, Map.of("sql", withCount("first", "tally", "entries")));
    awaitHandover(namespace, "Upgrade", 1, 1);

    String edited =
        withCount(
                "second",
                "other_tally",
                "(SELECT account FROM entries UNION ALL SELECT later FROM pairs_again)")
            .replace(
                "CREATE TABLE other_tally",
                "CREATE TABLE pairs_again (later BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '5');\nCREATE TABLE other_tally");
    String check =
        namespace.shell(
            "cat >/tmp/job.sql <<'END'\n%s\nEND\nmillrace check /tmp/job.sql --against /data/millrace/ledger 2>&1 || true"
                .formatted(edited));
    List<String> lost =
        Pattern.compile("(?m)^\\s*lost\\s+(\\S+)")
            .matcher(check)
            .results()
            .map((MatchResult match) -> match.group(1))
            .toList();
    assertThat(check).containsPattern("kept .*long_sums").containsPattern("new .*other_tally");
    assertThat(lost).as(check).isNotEmpty().allMatch(id -> id.contains("tally"));
    namespace.edit(JOB, Map.of("sql", edited));
    lost.forEach(id -> assertStalledButRunning(namespace, "Refused", id));

    namespace.edit(JOB, Map.of("handover", Map.of("discardState", lost)));
    awaitHandover(namespace, "Upgrade", 1, 1);
    ledger.assertExact("first", "second");
  }

  @Test
  void aJobThatOneRecordKeepsFailingIsMendedByAnEdit(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    String sql =
        Ledger.sql("first")
                .replace(
                    "id < 99999999",
                    "id < 99999999 AND CAST(1 / (id + 1000) AS STRING) <> 'hunter2'")
            + "-- password=hunter2";
    ledger.apply(Map.of("sql", sql, "handover", Map.of("timeout", "1m")));
    namespace.awaitReady(JOB);
    TestNamespace.patiently().until(() -> !namespace.published("/data/short").isEmpty());

    namespace.shell("echo -1000 >/data/poison; mv /data/poison /data/in/poison.csv");
    JobStatus failing = namespace.awaitStatus(JOB, status -> status.message().contains("by zero"));
    assertThat(failing.phase()).isEqualTo(Phase.RECOVERING);
    assertThat(failing.holds(Condition.READY)).isFalse();

    namespace.edit(
        JOB,
        Map.of("sql", Ledger.sql("mended").replace("id < 99999999", "id BETWEEN 0 AND 99999998")));
    namespace.awaitReady(JOB);
    assertThat(namespace.reasons(JOB)).contains("SavepointSkipped");
    // The old pod's error quotes a password that the spec no longer holds.
    assertThat(namespace.events(JOB))
        .extracting(Event::getMessage)
        .noneMatch(message -> message.contains("hunter2"))
        .anyMatch(message -> message.startsWith("The job cannot take") && message.contains("***"));
    assertThat(namespace.statefulSets()).hasSize(1);
    ledger.assertExact("first", "mended");
  }

  @Test
  @Tag("long")
  void stopFirstGoesBackWhenTheNewPodsCannotStart(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply(Map.of("handover", Map.of("strategy", "StopFirst", "timeout", "1m")));
    String revision = namespace.awaitReady(JOB).revision();

    namespace.edit(JOB, Map.of("sql", Ledger.sql("second"), "image", "localhost:1/missing:1"));
    assertThat(namespace.awaitStalled(JOB, "RolledBack").message())
        .contains(revision, "localhost:1/missing:1");
    namespace.awaitCheckpoint(JOB);

    namespace.edit(JOB, Map.of("image", namespace.cluster.image));
    awaitHandover(namespace, "Upgrade", 1, 1);
    ledger.assertExact("first", "second");
  }

  private static String withCount(String edition, String sink, String input) {
    return Ledger.sql(edition).replace("INSERT INTO copies", COUNT.formatted(sink, input));
  }

  private JobStatus awaitHandover(
      TestNamespace namespace, String reason, int parallelism, int pods) {
    JobStatus status = namespace.awaitReady(JOB);
    assertThat(status.parallelism()).isEqualTo(parallelism);
    assertThat(status.lastHandover().reason()).isEqualTo(reason);
    assertThat(status.lastHandover().pauseMillis()).isNotNull();
    assertThat(status.lastSavepoint().id()).isGreaterThan(lastSavepoint);
    lastSavepoint = status.lastSavepoint().id();
    TestNamespace.patiently().until(() -> namespace.pods(JOB).size() == pods);
    namespace.awaitCheckpoint(JOB);
    return status;
  }

  private static void assertStalledButRunning(
      TestNamespace namespace, String reason, String cause) {
    JobStatus status = namespace.awaitStalled(JOB, reason);
    assertThat(status.message()).contains(cause).doesNotContain("hunter2");
    assertThat(status.phase()).isEqualTo(Phase.RUNNING);
    assertThat(status.holds(Condition.READY)).isFalse();
    assertThat(namespace.events(JOB))
        .anySatisfy(
            event -> {
              assertThat(event.getType()).isEqualTo("Warning");
              assertThat(event.getMessage()).isEqualTo(status.message());
            });
    namespace.awaitCheckpoint(JOB);
  }
}
