package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.runtime.control.ControlApi;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
class HandoverIT {
  private long lastSavepoint;

  @Test
  void scalingUpgradingAndCrashesLoseNothing(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    String firstRevision = namespace.awaitReady(JOB).revision();

    namespace.edit(JOB, Map.of("parallelism", 3));
    awaitHandover(namespace, "Rescale", 3);
    // Each file is read in one pod, and holds every account.
    for (Pod pod : namespace.pods(JOB)) {
      assertThat(namespace.cluster.metrics(pod, ControlApi.DEFAULT_CONTROL_PORT))
          .containsPattern("millrace_state_bytes\\{kind=\"Window.*\\} [1-9]");
    }

    namespace.kubectl("scale", "sj", JOB, "--replicas=2");
    assertThat(awaitHandover(namespace, "Rescale", 2).revision()).isEqualTo(firstRevision);

    namespace.edit(JOB, Map.of("sql", Ledger.sql("second")));
    assertThat(awaitHandover(namespace, "Upgrade", 2).revision()).isNotEqualTo(firstRevision);

    for (Pod pod : namespace.pods(JOB)) {
      namespace.kubectl("delete", "pod", pod.getMetadata().getName(), "--wait=false");
      namespace.awaitStatus(JOB, status -> status.phase() == Phase.RECOVERING);
      namespace.awaitReady(JOB);
    }

    namespace.edit(JOB, Map.of("sql", Ledger.sql("third")));
    namespace.awaitStatus(JOB, status -> List.of("Savepoint", "Restore").contains(status.reason()));
    namespace.cluster.killOperator();
    awaitHandover(namespace, "Upgrade", 2);

    assertThat(namespace.kubectl("get", "statefulsets", "-o", "name").lines()).hasSize(1);
    List<String> steps = namespace.events(JOB).stream().map(Event::getReason).toList();
    assertThat(steps)
        .containsSubsequence(
            Collections.nCopies(4, List.of("Prepare", "Savepoint", "Restore", "Confirm", "Running"))
                .stream()
                .flatMap(List::stream)
                .toList())
        .doesNotContain("SavepointSkipped", "RollingBack");
    ledger.assertExact("first", "second", "third");
  }

  @Test
  void badEditsLeaveTheJobRunning(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    namespace.awaitReady(JOB);
    Pod worker = namespace.pods(JOB).get(0);

    namespace.edit(JOB, Map.of("sql", Ledger.sql("bad").replace("SUM(id)", "SUM(amuont)")));
    assertStalledButRunning(namespace, "Refused", "amuont");

    namespace.edit(JOB, Map.of("sql", "CREATE TABLE t (a INT) WITH ('password' 'hunter2');"));
    assertStalledButRunning(namespace, "Refused", "spec.sql:1");

    namespace.edit(
        JOB, Map.of("sql", Ledger.sql("bad").replace("INTERVAL '1' DAY", "INTERVAL '2' DAY")));
    assertStalledButRunning(namespace, "Refused", "long_sums");

    // Nothing listens on the node's own port 1, so the pull fails without leaving the node.
    namespace.edit(JOB, Map.of("sql", Ledger.sql("second"), "image", "localhost:1/missing:1"));
    assertStalledButRunning(namespace, "CannotStart", "localhost:1/missing:1");

    namespace.edit(
        JOB,
        Map.of(
            "image", namespace.cluster.image, "storage", Map.of("uri", "file:///data/elsewhere")));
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

    namespace.edit(JOB, Map.of("storage", Collections.singletonMap("uri", null)));
    awaitHandover(namespace, "Upgrade", 1);
    ledger.assertExact("first", "second");
  }

  @Test
  void aJobThatKeepsFailingIsMendedByAnEdit(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    ledger.apply();
    namespace.awaitReady(JOB);

    namespace.edit(
        JOB,
        Map.of(
            "sql",
            Ledger.sql("bad")
                .replace("'bad'", "CAST(CAST('x' || CAST(id AS STRING) AS INT) AS STRING)")));
    namespace.awaitStatus(
        JOB,
        status -> !status.holds(Condition.READY) && status.message().matches("(?s).*'x\\d+'.*"));

    namespace.edit(JOB, Map.of("sql", Ledger.sql("mended")));
    namespace.awaitReady(JOB);
    assertThat(namespace.kubectl("get", "statefulsets", "-o", "name").lines()).hasSize(1);
    ledger.assertExact("first", "mended");
  }

  private JobStatus awaitHandover(TestNamespace namespace, String reason, int parallelism) {
    JobStatus status = namespace.awaitReady(JOB);
    assertThat(status.parallelism()).isEqualTo(parallelism);
    assertThat(status.lastHandover().reason()).isEqualTo(reason);
    assertThat(status.lastHandover().pauseMillis()).isNotNull();
    assertThat(status.lastSavepoint().id()).isGreaterThan(lastSavepoint);
    lastSavepoint = status.lastSavepoint().id();
    TestNamespace.patiently().until(() -> namespace.pods(JOB).size() == parallelism);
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
