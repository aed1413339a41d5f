package dev.millrace.operator.handover;

import static dev.millrace.operator.handover.Reasons.describe;
import static dev.millrace.operator.handover.Reasons.phaseOf;

import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.WorkerStatus.State;
import org.jspecify.annotations.Nullable;

/** The steps Prepare and Savepoint, for a running job whose spec asks for something else. */
final class Change extends Pass {
  private final Assignment current;
  private final Goal.@Nullable Restore restore;
  private final Preparing preparing;

  Change(Pass shared, Assignment current, Goal.@Nullable Restore restore) {
    super(shared);
    this.current = current;
    this.restore = restore;
    this.preparing = new Preparing(this, restore);
  }

  /** Needs the pods that are to run next, and returns their revision if they are to prepare. */
  @Nullable String needPods() {
    if (goal.parallelism() == 0) {
      return null;
    }
    if (isStopFirst()) {
      // The StatefulSet must exist before it gets the job, since the spec may change again.
      sizes.need(preparing.revision(), 0);
      return null;
    }
    preparing.ask();
    return preparing.revision();
  }

  Decision decide() {
    boolean healthy = situation.canTakeSavepoint(current);
    Phase undisturbed = situation.health(current);
    Phase phase = healthy ? phaseOf(request(false).reason()) : undisturbed;
    boolean noRoom = needsOtherPods() && !isStopFirst() && preparing.lacksOnlyRoom();
    if (!mayStop(noRoom)) {
      return preparing.waitFor(phase, undisturbed);
    }
    // A failing job's clock runs from the edit, or its restarts could put this off for ever.
    report.enter(
        Step.SAVEPOINT, report.wasUnderWay() && (report.wasAt(Step.SAVEPOINT) || !healthy));
    AssignRequest request = request(noRoom || isStopFirst());
    boolean overdue = report.hasWaited(healthy ? goal.timeout() : situation.grace());
    if (situation.isHopeless(current) || overdue) {
      report.add(new Action.Assign(situation.witness().pod(), request));
      return report.struggling(
          phase,
          "SavepointSkipped",
          healthy
              ? "The job is too slow to take a savepoint, so its newest checkpoint serves."
              : "The job cannot take a savepoint, so its newest checkpoint serves. "
                  + situation.cause(current));
    }

    if (!healthy) {
      return report.struggling(
          phase,
          "Savepoint",
          "Waiting for the job to recover and take a savepoint. " + situation.cause(current));
    }
    if (situation.coordinatorState(current) == State.RUNNING) {
      report.add(new Action.HandOver(situation.coordinator(current), request));
    }
    return noRoom
        ? report.struggling(
            phase,
            "NoRoom",
            "There is no room for the new pods beside the old, so the old ones stop first. "
                + situation.cause(preparing.revision(), goal.pods()))
        : stopping(phase);
  }

  /** The job is stopping for an edit that has been undone. It cannot be called off. */
  Decision awaitSavepoint(Phase phase) {
    report.enter(Step.SAVEPOINT);
    if (report.hasWaited(goal.timeout())) {
      report.add(new Action.Assign(situation.witness().pod(), request(false)));
    }
    return stopping(phase);
  }

  private Decision stopping(Phase phase) {
    return report.working(phase, "Savepoint", "Stopping " + describe(current) + " at a savepoint.");
  }

  private boolean mayStop(boolean noRoom) {
    if (goal.parallelism() == 0) {
      return true;
    }
    if (!report.wasUnderWay() || situation.obstacle(preparing.revision()) != null) {
      return false;
    }
    if (!needsOtherPods()
        && situation.coordinatorState(current) == State.REFUSED
        && !current.discardState().equals(goal.discardState())) {
      // Its worker goes on refusing until the assignment itself carries the consent.
      return true;
    }
    if (isStopFirst()) {
      return situation.group(preparing.revision()) != null;
    }
    // The wait gives a cluster that adds nodes, or pods that are on their way out, a chance.
    return preparing.isDone()
        || (noRoom && (report.wasAt(Step.SAVEPOINT) || report.hasWaited(situation.grace())));
  }

  private boolean needsOtherPods() {
    return goal.parallelism() > 0 && !preparing.revision().equals(current.revision());
  }

  private boolean isStopFirst() {
    return goal.stopFirst() && needsOtherPods();
  }

  private AssignRequest request(boolean stopFirst) {
    if (goal.parallelism() == 0) {
      return situation.stop(current, Reasons.SUSPEND);
    }
    if (restore != null) {
      return situation.stop(current, Reasons.STOP_TO_RESTORE);
    }
    if (current.revision().equals(goal.revision())) {
      return situation.request(Reasons.RESCALE);
    }
    return situation.request(stopFirst ? Reasons.STOP_FIRST : Reasons.UPGRADE);
  }
}
