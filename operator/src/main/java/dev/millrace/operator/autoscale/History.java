package dev.millrace.operator.autoscale;

import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.NodeFigures;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The measurements of one claim. They live in the operator's memory: losing them only delays the
 * next decision. Times are the coordinator's.
 *
 * @param reading from which the next measurement starts
 * @param since when the first measurement began
 * @param overloads how many of the last measurements in a row showed an overload
 * @param lastNeeded when each parallelism was last the one needed
 */
record History(
    @Nullable JobFigures reading,
    long since,
    @Nullable Demand latest,
    int overloads,
    long lastOverload,
    Map<Integer, Long> lastNeeded) {

  static final History EMPTY = new History(null, 0, null, 0, 0, Map.of());

  History after(JobFigures figures, double target, Tuning tuning) {
    if (!isUsable(figures)) {
      return this;
    }
    if (reading == null || reading.claim() != figures.claim()) {
      // Code that has not been compiled yet makes a new process look busier than it is.
      boolean warm = figures.time() - figures.runningSince() >= tuning.intervalMillis() / 2;
      return warm ? new History(figures, figures.time(), null, 0, 0, Map.of()) : EMPTY;
    }
    Load load = figures.time() > reading.time() ? Load.between(reading, figures) : null;
    if (load == null) {
      return this;
    }
    Demand demand = Demand.of(load, figures.parallelism(), target, tuning);
    Map<Integer, Long> needs = new HashMap<>(lastNeeded);
    needs.keySet().removeIf(lower -> lower < demand.needed());
    needs.put(demand.needed(), figures.time());
    return new History(
        figures,
        since,
        demand,
        demand.overloaded() ? overloads + 1 : 0,
        demand.overloaded() ? figures.time() : lastOverload,
        Map.copyOf(needs));
  }

  /**
   * The most that was needed in the last so many milliseconds; unbounded if not watched so long.
   */
  int peakWithin(long millis) {
    if (reading == null || reading.time() - since < millis) {
      return Integer.MAX_VALUE;
    }
    long from = reading.time() - millis;
    return lastNeeded.entrySet().stream()
        .filter(need -> need.getValue() > from)
        .mapToInt(Map.Entry::getKey)
        .max()
        .orElse(Integer.MAX_VALUE);
  }

  boolean wasCalmFor(long millis) {
    return reading != null && reading.time() - Math.max(since, lastOverload) >= millis;
  }

  private static boolean isUsable(JobFigures figures) {
    return figures.coversAllSubtasks()
        && figures.nodes().stream()
            .filter(node -> node.role() == NodeFigures.Role.SOURCE)
            .flatMap(node -> node.subtasks().stream())
            .allMatch(subtask -> subtask.backlog() != null);
  }
}
