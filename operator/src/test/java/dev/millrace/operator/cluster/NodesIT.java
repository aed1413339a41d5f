package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.operator.resource.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(OnCluster.class)
@Isolated("It drains a node.")
@Tag("nodes")
class NodesIT {
  /** A container's first process cannot be stopped from inside, so the pod shares its processes. */
  private static final String FREEZE =
      "for process in /proc/[0-9]*; do [[ $(<$process/comm) != java ]] || kill -STOP ${process#/proc/}; done";

  @Test
  void aDrainAndAFrozenWorkerEachCostOneRecovery(TestNamespace namespace) {
    assumeTrue(
        namespace.cluster.client.nodes().list().getItems().size() > 1, "It takes several nodes.");
    Ledger ledger = new Ledger(namespace, "ReadWriteMany");
    ledger.apply(
        Map.of(
            "parallelism",
            2,
            "podTemplate",
            Map.of("spec", Map.of("shareProcessNamespace", true))));
    namespace.awaitReady(JOB);

    String node = namespace.pods(JOB).get(0).getSpec().getNodeName();
    try {
      // The pod that feeds the job stands for a system outside the cluster, and stays.
      recoversFrom(
          namespace,
          () ->
              namespace.kubectl(
                  "drain",
                  node,
                  "--delete-emptydir-data",
                  "--pod-selector=millrace.dev/job",
                  "--timeout=120s"));
      assertThat(namespace.pods(JOB))
          .hasSize(2)
          .noneMatch(pod -> pod.getSpec().getNodeName().equals(node));
    } finally {
      namespace.kubectl("uncordon", node);
    }

    Pod second = namespace.pods(JOB).get(1);
    recoversFrom(
        namespace,
        () ->
            namespace.kubectl("exec", second.getMetadata().getName(), "--", "bash", "-c", FREEZE));
    ledger.assertExact("first");
  }

  private static void recoversFrom(TestNamespace namespace, Runnable fault) {
    CompletableFuture<Void> done =
        CompletableFuture.runAsync(fault, task -> new Thread(task).start());
    namespace.awaitStatus(JOB, status -> status.phase() == Phase.RECOVERING);
    done.join();
    assertThat(namespace.awaitReady(JOB).phase()).isEqualTo(Phase.RUNNING);
    namespace.awaitCheckpoint(JOB);
  }
}
