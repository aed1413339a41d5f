package dev.millrace.runtime.task;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** What the tasks of one process have done, for each node of the graph. */
public final class JobMetrics {
  /** The figures of one node, summed over its subtasks here. */
  public record NodeMetrics(LongAdder records, LongAdder lateRecords, LongAdder stateBytes) {}

  private final List<NodeMetrics> nodes;

  public JobMetrics(int size) {
    nodes =
        Stream.generate(() -> new NodeMetrics(new LongAdder(), new LongAdder(), new LongAdder()))
            .limit(size)
            .toList();
  }

  public NodeMetrics node(int index) {
    return nodes.get(index);
  }
}
