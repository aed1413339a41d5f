package dev.millrace.runtime.metrics;

import java.util.ArrayList;
import java.util.List;

/** The meters of the tasks in one process. Each claim counts from zero. */
public final class JobMetrics {
  private final List<StepMeters> steps = new ArrayList<>();

  public synchronized StepMeters open(long claim, int node, int subtask, TaskClock clock) {
    steps.removeIf(step -> step.claim < claim);
    StepMeters step = new StepMeters(claim, node, subtask, clock);
    steps.add(step);
    return step;
  }

  /** The figures of a claim's tasks, also after they have ended. */
  public synchronized List<SubtaskFigures> read(long claim) {
    return steps.stream().filter(step -> step.claim == claim).map(StepMeters::read).toList();
  }

  synchronized List<StepMeters> running() {
    long newest = steps.stream().mapToLong(step -> step.claim).max().orElse(0);
    return steps.stream().filter(step -> step.claim == newest && !step.isClosed()).toList();
  }
}
