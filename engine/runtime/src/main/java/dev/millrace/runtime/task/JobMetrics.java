package dev.millrace.runtime.task;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** What the tasks of one process have done, for each node of the graph. */
public final class JobMetrics {
  /** The figures of one node, summed over its subtasks here. */
  public record NodeMetrics(LongAdder records, LongAdder lateRecords, LongAdder stateBytes) {}

  /** Names a metric of a user's function. */
  public record GaugeId(int node, int subtask, String name) {}

  private final List<NodeMetrics> nodes;
  private final Map<GaugeId, DoubleSupplier> gauges = new ConcurrentHashMap<>();

  public JobMetrics(int size) {
    nodes =
        Stream.generate(() -> new NodeMetrics(new LongAdder(), new LongAdder(), new LongAdder()))
            .limit(size)
            .toList();
  }

  public Map<GaugeId, DoubleSupplier> gauges() {
    return gauges;
  }

  public NodeMetrics node(int index) {
    return nodes.get(index);
  }
}
