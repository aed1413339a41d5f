package dev.millrace.runtime.metrics;

import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A worker's own figures in Prometheus's format. The page needs no token, so it quotes no SQL. */
public final class WorkerPage {
  /**
   * What there is to show.
   *
   * @param snapshots null unless this worker coordinates the job
   */
  public record Content(
      JobGraph graph, JobMetrics metrics, StateUse state, @Nullable SnapshotFigures snapshots) {}

  /** Where the state of all tasks in this process is, in bytes. */
  public record StateUse(long memory, long memoryBudget, long disk) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /** The content is null until the program has been planned. */
  public WorkerPage(Supplier<@Nullable Content> content) {
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    MultiCollector collector = () -> collect(content.get());
    registry.getPrometheusRegistry().register(collector);
  }

  public String scrape() {
    return registry.scrape();
  }

  private static MetricSnapshots collect(@Nullable Content content) {
    Families page = new Families();
    if (content != null) {
      for (StepMeters step : content.metrics.running()) {
        Node node = content.graph.nodes().get(step.node);
        Labels labels =
            Labels.of(
                "node",
                "" + step.node,
                "kind",
                NodeFigures.kindOf(node),
                "subtask",
                "" + step.subtask);
        SubtaskFigures figures = step.read();
        addCounters(page, labels, figures);
        addGauges(page, labels, figures);
        step.gauges.forEach(
            (name, value) ->
                page.gauge(
                    "millrace_user",
                    "A metric of a user's function",
                    labels.add("name", name),
                    valueOf(value)));
      }
      addState(page, content.state);
      if (content.snapshots != null) {
        addSnapshots(page, content.snapshots);
      }
    }
    return page.build();
  }

  private static void addCounters(Families page, Labels labels, SubtaskFigures step) {
    page.counter("millrace_records_in", "Records taken or read", labels, (double) step.recordsIn());
    page.counter("millrace_records_out", "Records passed on", labels, (double) step.recordsOut());
    page.counter(
        "millrace_late_records",
        "Records dropped behind the watermark",
        labels,
        (double) step.lateRecords());
    page.counter(
        "millrace_unreadable_records",
        "Records and values that a format passed over",
        labels,
        (double) step.unreadableRecords());
    page.counter(
        "millrace_busy_seconds", "Time spent in this node", labels, step.busyMillis() / 1e3);
    page.counter(
        "millrace_idle_seconds",
        "Time that this node's thread waited for input",
        labels,
        step.idleMillis() / 1e3);
    page.counter(
        "millrace_back_pressured_seconds",
        "Time that this node's thread waited for a later task",
        labels,
        step.backPressuredMillis() / 1e3);
  }

  private static void addGauges(Families page, Labels labels, SubtaskFigures step) {
    page.gauge("millrace_state_bytes", "The size of this node's state", labels, step.stateBytes());
    page.gauge(
        "millrace_watermark_timestamp_seconds",
        "The last watermark passed on",
        labels,
        eventSeconds(step.watermark()));
    for (int input = 0; input < step.inputs().size(); input++) {
      SubtaskFigures.InputWatermark watermark = step.inputs().get(input);
      page.gauge(
          "millrace_input_watermark_timestamp_seconds",
          "The watermark of an input that is not idle",
          labels.add("input", "" + input),
          watermark.idle() ? null : eventSeconds(watermark.watermark()));
    }
    SubtaskFigures.Backlog backlog = step.backlog();
    if (backlog != null) {
      page.gauge(
          "millrace_source_backlog_records",
          "Records that wait to be read",
          labels,
          backlog.records());
      page.gauge("millrace_source_splits", "Unfinished splits", labels, backlog.splits());
    }
  }

  private static void addState(Families page, StateUse state) {
    page.gauge("millrace_state_memory_bytes", "State in memory", Labels.EMPTY, state.memory);
    page.gauge(
        "millrace_state_memory_budget_bytes",
        "Beyond this, state moves to disk",
        Labels.EMPTY,
        state.memoryBudget);
    page.gauge("millrace_state_disk_bytes", "State files on local disk", Labels.EMPTY, state.disk);
  }

  private static void addSnapshots(Families page, SnapshotFigures snapshots) {
    page.counter(
        "millrace_checkpoints",
        "Completed checkpoints and savepoints",
        Labels.EMPTY,
        (double) snapshots.completed());
    page.counter(
        "millrace_checkpoint_seconds",
        "Time from barrier to published output",
        Labels.EMPTY,
        snapshots.totalMillis() / 1e3);
    if (!snapshots.recent().isEmpty()) {
      page.gauge(
          "millrace_last_checkpoint_bytes",
          "The size of the newest checkpoint's state files",
          Labels.EMPTY,
          snapshots.recent().get(0).bytes());
    }
  }

  private static @Nullable Double eventSeconds(@Nullable Long watermark) {
    return watermark == null || watermark == Long.MAX_VALUE ? null : watermark / 1e3;
  }

  /** One function's fault must not hide all other metrics. */
  private static double valueOf(DoubleSupplier gauge) {
    try {
      return gauge.getAsDouble();
    } catch (RuntimeException e) {
      return Double.NaN;
    }
  }
}
