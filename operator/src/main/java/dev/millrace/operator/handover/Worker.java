package dev.millrace.operator.handover;

import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.control.WorkerStatus.State;
import org.jspecify.annotations.Nullable;

/**
 * One pod.
 *
 * @param status its answer just now, if it gave one
 * @param problem what it or Kubernetes says is wrong with it, free of secrets
 * @param cannotStart whether Kubernetes has tried to start it and failed
 */
public record Worker(
    String pod,
    int index,
    @Nullable WorkerStatus status,
    @Nullable String problem,
    boolean cannotStart) {

  @Nullable JobView view() {
    return status == null ? null : status.job();
  }

  boolean is(State state) {
    return status != null && status.state() == state;
  }

  /** Whether it has planned the program, accepted the job's state and can read the log. */
  boolean isPrepared() {
    return view() != null && !is(State.STARTING) && !is(State.REFUSED);
  }
}
