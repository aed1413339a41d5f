package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.task.JobMetrics;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;

/** A worker's figures in Prometheus's format. */
final class WorkerMeters implements Coordinator.Listener {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private final MultiGauge userGauges = MultiGauge.builder("millrace.user").register(registry);
  private volatile Map<JobMetrics.GaugeId, DoubleSupplier> gauges = Map.of();

  WorkerMeters() {
    new JvmMemoryMetrics().bindTo(registry);
  }

  void watch(JobGraph graph, JobMetrics metrics) {
    gauges = metrics.gauges();
    for (int index = 0; index < graph.nodes().size(); index++) {
      // This page needs no token, and the rest of a name can quote the program's literals.
      String kind = graph.nodes().get(index).name().split("\\P{L}", 2)[0];
      Tags tags = Tags.of("node", Integer.toString(index), "kind", kind);
      JobMetrics.NodeMetrics node = metrics.node(index);
      registry.more().counter("millrace.records", tags, node.records(), LongAdder::sum);
      registry.more().counter("millrace.late.records", tags, node.lateRecords(), LongAdder::sum);
      registry.gauge("millrace.state.bytes", tags, node.stateBytes(), LongAdder::sum);
    }
  }

  @Override
  public void snapshotCompleted(SnapshotInfo snapshot, long millis) {
    registry
        .timer("millrace.snapshot", "kind", snapshot.savepoint() ? "savepoint" : "checkpoint")
        .record(Duration.ofMillis(millis));
  }

  synchronized String scrape() {
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    gauges.forEach(
        (id, value) ->
            rows.add(
                MultiGauge.Row.of(
                    Tags.of(
                        "node", "" + id.node(), "subtask", "" + id.subtask(), "name", id.name()),
                    value,
                    DoubleSupplier::getAsDouble)));
    userGauges.register(rows, true);
    return registry.scrape();
  }
}
