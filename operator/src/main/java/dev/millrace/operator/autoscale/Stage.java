package dev.millrace.operator.autoscale;

import dev.millrace.runtime.metrics.NodeFigures;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The work of one chain of operators, in threads kept busy, and how it would spread at another
 * parallelism.
 *
 * @param heaviest the node that takes most of the time
 * @param most the highest parallelism that the chain can use
 * @param partitions how many indivisible parts its input has; 0 if it divides freely
 * @param hot the work that stays with one subtask at any parallelism
 * @param divisible all other work
 */
record Stage(NodeFigures heaviest, int most, int partitions, double hot, double divisible) {
  /** Keys never spread quite evenly, and this much more than the others is no hot key yet. */
  private static final double SKEW = 1.5;

  /** Threads are not spent on coming closer than this to what any number of them would do. */
  private static final double GOOD_ENOUGH = 1.25;

  /**
   * @param work of each subtask
   * @param parts the partitions of each subtask, or all 1 if the input divides freely
   */
  static Stage of(NodeFigures heaviest, double[] work, int[] parts, boolean partitioned) {
    int busiest = 0;
    for (int subtask = 1; subtask < work.length; subtask++) {
      busiest = work[subtask] > work[busiest] ? subtask : busiest;
    }
    int all = IntStream.of(parts).sum();
    int own = Math.max(1, parts[busiest]);
    double total = DoubleStream.of(work).sum();
    double usual = all > own ? (total - work[busiest]) / (all - own) : work[busiest] / own;
    boolean skewed = work[busiest] > SKEW * usual * own;
    return new Stage(
        heaviest,
        partitioned ? Math.min(all, heaviest.mostParallelism()) : heaviest.mostParallelism(),
        partitioned ? all : 0,
        skewed ? work[busiest] - usual * own : 0,
        skewed ? usual * all : Math.max(total, work[busiest] / own * all));
  }

  /** The share of the time that the busiest subtask would need; above 1 it falls behind. */
  double busiestAt(int parallelism) {
    int subtasks = Math.min(parallelism, most);
    double share =
        partitions > 0 ? Math.ceil((double) partitions / subtasks) / partitions : 1.0 / subtasks;
    return hot + divisible * share;
  }

  /** The lowest parallelism that gets the busiest subtask down to the level, or nearly as far. */
  int parallelismFor(double level, int present) {
    double floor = busiestAt(most);
    double goal = hot > 0 ? Math.max(level, GOOD_ENOUGH * floor) : Math.max(level, floor);
    int parallelism = 1;
    while (parallelism < most && busiestAt(parallelism) > goal) {
      parallelism++;
    }
    boolean futile = hot > 0 && busiestAt(present) < GOOD_ENOUGH * busiestAt(parallelism);
    return futile ? Math.min(present, parallelism) : parallelism;
  }
}
