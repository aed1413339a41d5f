package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
class ExamplesIT {
  @Test
  void theQuickstartRunsIn512MiAndGoesWithItsNamespace(TestNamespace namespace) {
    namespace.kubectl("apply", "-f", "examples/quickstart.yaml");
    String selector = namespace.awaitReady("quickstart").selector();
    TestNamespace.patiently()
        .until(
            () ->
                namespace
                        .kubectl("logs", "-l", selector, "--tail=-1")
                        .lines()
                        .filter(line -> line.contains("+I["))
                        .count()
                    >= 9);

    assertThat(namespace.pods("quickstart")).hasSize(2);
    for (Pod pod : namespace.pods("quickstart")) {
      assertThat(pod.getSpec().getContainers().get(0).getResources().getLimits())
          .containsEntry("memory", new Quantity("512Mi"));
      assertThat(pod.getStatus().getContainerStatuses().get(0).getRestartCount()).isZero();
    }
    assertThat(namespace.events("quickstart")).extracting(Event::getReason).contains("OneNode");
    assertThat(namespace.kubectl("get", "sj"))
        .containsPattern("quickstart +Running +True +Running +2 ");
    assertThat(namespace.cluster.metrics(namespace.cluster.operator(), 8080))
        .contains(
            "millrace_job_ready{job_name=\"quickstart\",job_namespace=\""
                + namespace.name
                + "\"} 1.0")
        .contains(
            "millrace_operator_steps_total{reason=\"Confirm\"}", "reconciliations_success_total");

    namespace.savepoint("before-the-end", "quickstart");
    namespace.kubectl("delete", "namespace", namespace.name, "--timeout=120s");
  }

  @Test
  @Tag("long")
  void theOrdersExampleWritesExactTotals(TestNamespace namespace) {
    namespace.kubectl("apply", "-f", "examples/kubernetes/orders.yaml");
    namespace.awaitReady("orders");
    namespace.startToolbox("orders-state", "");
    TestNamespace.patiently().until(() -> namespace.published("/data/totals").size() >= 30);
    namespace.kubectl("scale", "sj", "orders", "--replicas=0");
    namespace.awaitReady("orders");

    // A window has 1,000 orders, 100 for each of ten customers.
    List<String> totals = namespace.published("/data/totals");
    assertThat(totals)
        .containsExactlyInAnyOrderElementsOf(
            LongStream.range(0, totals.size())
                .mapToObj(row -> row % 10 + "," + (row / 10 * 1000 + row % 10) + ",100")
                .toList());
  }
}
