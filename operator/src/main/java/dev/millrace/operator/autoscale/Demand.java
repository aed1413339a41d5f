package dev.millrace.operator.autoscale;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * What one measurement says that a job needs.
 *
 * @param overloaded whether it is well above its target or falling behind, for lack of threads
 * @param needed the parallelism that meets the target, or that helps as far as any can
 * @param stages the work of all that is wanted, reachable or not
 */
record Demand(
    int parallelism,
    Flow input,
    double busiest,
    boolean overloaded,
    int needed,
    double wanted,
    List<Stage> stages) {

  /** A job that is less busy than this is held back by something other than its threads. */
  private static final double BUSY = 0.7;

  private static final double SATURATED = 0.95;

  /** Aiming for this about doubles a job that is full. */
  private static final double DOUBLING = 0.55;

  static Demand of(Load load, int parallelism, double target, Tuning tuning) {
    double catchUp = tuning.catchUpSeconds();
    double never = Double.POSITIVE_INFINITY;
    Flow input = load.input();
    double busiest = load.busiest();
    // Catching up makes any job busy, so what counts is the work of the arriving records. Both
    // thresholds lie well above what a rescale aims for, so that noise starts no second one.
    boolean overloaded =
        busiest >= Math.min(target, BUSY)
            && input.read() > 0
            && (peak(load.stages(never), parallelism) > Math.min((target + 1) / 2, 0.98)
                || peak(load.stages(2 * catchUp), parallelism) > 1);
    // A source that hides its backlog shows only that the job is full, not by how much.
    boolean blind =
        busiest >= SATURATED
            && input.backlog() <= 2 * input.read()
            && load.stages(never).stream().allMatch(stage -> stage.partitions() == 0);
    double level = blind && overloaded ? Math.min(target, DOUBLING) : target;
    int needed =
        Math.max(
            needed(load.reachableStages(never), level, parallelism),
            needed(load.reachableStages(catchUp), 1, parallelism));
    return new Demand(
        parallelism,
        input,
        busiest,
        overloaded,
        overloaded ? Math.max(needed, parallelism) : needed,
        input.wanted(catchUp),
        load.stages(catchUp));
  }

  /** The records a second that the job could take at some parallelism. */
  long capacityAt(int other) {
    double peak = peak(stages, other);
    return peak > 0 ? Math.round(wanted / peak) : 0;
  }

  Stage bottleneck() {
    return stages.stream()
        .max(Comparator.comparingDouble(stage -> stage.busiestAt(parallelism)))
        .orElseThrow();
  }

  /** Names the node as its metrics do, since its full name can quote the program. */
  String bottleneckName() {
    return bottleneck().heaviest().kind() + " (node " + bottleneck().heaviest().index() + ")";
  }

  String figures() {
    return String.format(
        Locale.ROOT,
        "Input %,.0f records/s, read %,.0f/s, backlog %,.0f; the busiest subtask, of %s, works"
            + " %.0f%% of the time.",
        input.arriving(),
        input.read(),
        input.backlog(),
        bottleneckName(),
        100 * Math.min(1, busiest));
  }

  private static double peak(List<Stage> stages, int parallelism) {
    return stages.stream().mapToDouble(stage -> stage.busiestAt(parallelism)).max().orElse(0);
  }

  private static int needed(List<Stage> stages, double level, int present) {
    return stages.stream().mapToInt(stage -> stage.parallelismFor(level, present)).max().orElse(1);
  }
}
