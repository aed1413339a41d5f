package dev.millrace.operator.handover;

import static dev.millrace.operator.handover.Reasons.describe;
import static dev.millrace.operator.handover.Reasons.phaseOf;

import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.WorkerStatus.State;
import org.jspecify.annotations.Nullable;

/** A job that the log lets run: it goes on, confirms a handover, or begins the next. */
final class Running extends Pass {
  private final JobView view;
  private final Assignment current;

  Running(Pass shared, JobView view, Assignment current) {
    super(shared);
    this.view = view;
    this.current = current;
  }

  Decision decide() {
    Trial trial = new Trial(this);
    Assignment fallback = fallback();
    if (fallback != null) {
      return trial.decide(current, fallback);
    }
    sizes.need(current.revision(), situation.pods(current));
    // A savepoint under way may be for an earlier edit, whose pods are about to get the job.
    boolean stopping = situation.coordinatorState(current) == State.STOPPING;
    Goal.Restore restore = situation.pendingRestore();
    boolean rolledBack = Reasons.isRollback(current) && current.cause() == goal.generation();
    boolean moved = goal.parallelism() > 0 && situation.isMoved() && restore == null;
    boolean unresolved = restore != null && restore.unresolved() != null;
    boolean changing = !(isReached() && restore == null) && !rolledBack && !moved && !unresolved;

    boolean confirming =
        view.confirmed() && (report.wasAt(Step.RESTORE) || report.wasAt(Step.ROLLBACK));
    Change change = new Change(this, current, restore);
    String preparing = changing ? change.needPods() : null;
    if (view.confirmed() && !stopping) {
      Preparing.cancelExcept(this, preparing);
    }
    sizes.provide(!stopping);

    if (!report.isAnnounced()) {
      report.enter(Step.RESTORE);
      return trial.restoring(current);
    }
    if (confirming) {
      report.enter(Step.CONFIRM);
      return report.working(
          phaseOf(current.reason()),
          "Confirm",
          "The first checkpoint is complete; removing any pods that are not needed.");
    }
    Phase health = situation.health(current);
    if (moved) {
      return new Start(this).storageChanged(health);
    }
    if (restore != null && unresolved) {
      return new Rewind(this, restore, false).unresolved(health);
    }
    if (rolledBack) {
      report.enter(Step.DONE);
      return report.stalled(
          health,
          "RolledBack",
          "The job went back to %s. Edit the spec to try again. The cause: %s"
              .formatted(describe(current), Reasons.failure(current)));
    }
    if (changing) {
      return change.decide();
    }
    return stopping ? change.awaitSavepoint(health) : steady(trial);
  }

  /** An assignment that was refused for lack of consent is made again once there is some. */
  private boolean isReached() {
    return current.revision().equals(goal.revision())
        && current.parallelism() == goal.parallelism()
        && (view.confirmed() || current.discardState().equals(goal.discardState()));
  }

  /** Where the job goes back to if the current assignment fails; null once there is no way back. */
  private @Nullable Assignment fallback() {
    Assignment previous = view.previous();
    return view.confirmed()
            || Reasons.isRollback(current)
            || previous == null
            || previous.parallelism() == 0
            || situation.group(previous.revision()) == null
        ? null
        : previous;
  }

  private Decision steady(Trial trial) {
    Phase health = situation.health(current);
    if (health == Phase.FAILED) {
      report.enter(Step.DONE);
      return report.stalled(health, "Failed", situation.cause(current));
    }
    if (!view.confirmed()) {
      report.enter(Step.RESTORE);
      return situation.coordinatorState(current) != State.RECOVERING
              && report.hasWaited(goal.timeout())
          ? report.stalled(
              health,
              "TimedOut",
              "The job has not completed its first checkpoint. " + situation.cause(current))
          : trial.restoring(current);
    }
    if (report.wasAt(Step.CONFIRM) && sizes.hasSurplus()) {
      report.enter(Step.CONFIRM);
      return report.working(phaseOf(current.reason()), "Confirm", situation.before.message());
    }
    report.enter(Step.DONE);
    Worker coordinator = situation.worker(current.revision(), 0);
    if (health == Phase.RUNNING && coordinator != null && coordinator.problem() != null) {
      return report.struggling(health, "Unhealthy", situation.mask(coordinator.problem()));
    }
    // The coordinator may not have noticed yet that a pod is gone.
    return health == Phase.RUNNING && situation.hasAllPods(current)
        ? report.ready(health, "Running", "Running " + describe(current) + ".")
        : report.struggling(Phase.RECOVERING, "Recovering", situation.cause(current));
  }
}
