package dev.millrace.operator.handover;

import static dev.millrace.operator.handover.Reasons.describe;
import static dev.millrace.operator.handover.Reasons.phaseOf;

import dev.millrace.operator.handover.Worker.Trouble;
import dev.millrace.operator.resource.JobStatus.Progress;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The step Restore: new pods have the job, and a failure before their first checkpoint undoes it.
 */
final class Trial extends Pass {
  Trial(Pass shared) {
    super(shared);
  }

  Decision decide(Assignment current, Assignment fallback) {
    boolean stopFirst =
        current.reason().equals(Reasons.STOP_FIRST)
            && !current.revision().equals(fallback.revision());
    String stopped = stopFirst ? fallback.revision() : null;
    if (report.wasAt(Step.ROLLBACK)) {
      return rollBack(current, fallback, stopped);
    }
    if (stopped == null) {
      sizes.need(current.revision(), situation.pods(current));
      sizes.need(fallback.revision(), situation.pods(fallback));
      report.enter(Step.RESTORE);
    } else {
      swap(stopped, current.revision(), situation.pods(current));
    }
    sizes.provide(true);
    boolean failing = situation.coordinatorState(current) == State.RECOVERING;
    if (!report.wasAt(Step.RESTORE)
        || !(situation.isHopeless(current) || hasFailed(current.revision(), failing))) {
      return restoring(current);
    }
    return failed(
        stopped,
        fallback.revision(),
        situation.canTakeSavepoint(current)
            ? "No checkpoint completed within spec.handover.timeout."
            : situation.cause(current));
  }

  /** Goes on with a stop-first handover while the old pods are gone and the new ones silent. */
  Decision blind(String stopped, String revision) {
    if (report.wasAt(Step.ROLLBACK)) {
      // Only a worker can log the way back, so the new pods make room for the old.
      sizes.need(stopped, Math.max(1, situation.replicas(stopped)));
      if (situation.group(revision) != null) {
        sizes.need(revision, 0);
      }
      sizes.provide(true);
      report.enter(Step.ROLLBACK, true, stopped, failure());
      return goingBack(stopped, failure() + " " + situation.cause(stopped, 1));
    }
    int pods = situation.pods(revision, situation.before.parallelism());
    swap(stopped, revision, pods);
    sizes.provide(true);
    if (situation.group(revision) == null || hasFailed(revision, false)) {
      return failed(stopped, stopped, situation.cause(revision, pods));
    }
    return assigned(Phase.UPGRADING, describe(revision, situation.before.parallelism()));
  }

  /** Reports the step, which must have been entered if there is a way back. */
  Decision restoring(Assignment current) {
    if (report.wasAt(Step.RESTORE) && situation.coordinatorState(current) == State.RECOVERING) {
      return report.struggling(Phase.RECOVERING, "Recovering", situation.cause(current));
    }
    return assigned(phaseOf(current.reason()), describe(current));
  }

  private Decision assigned(Phase phase, String to) {
    return report.working(
        phase, "Restore", "The job is assigned to " + to + "; waiting for its first checkpoint.");
  }

  /** Removes the old pods, and starts the new ones once they are gone. */
  private void swap(String stopped, String revision, int pods) {
    Group old = situation.group(stopped);
    // With the old pods gone, only the status knows the way back, so it is written first.
    if (report.wasAt(Step.RESTORE)) {
      sizes.need(stopped, 0);
    } else {
      sizes.hold(stopped);
    }
    // Pods that found no room start over too, since Kubernetes retries them ever more slowly.
    boolean started = old == null || old.isGone();
    sizes.need(revision, started ? pods : 0);
    boolean counting = started && situation.replicas(revision) >= pods;
    report.enter(Step.RESTORE, report.wasAt(Step.RESTORE) && counting, stopped, null);
  }

  private boolean hasFailed(String revision, boolean failing) {
    if (failing || situation.has(revision, Trouble.CANNOT_START)) {
      return report.hasWaited(situation.grace());
    }
    // Whoever chose StopFirst may be waiting for a node. A fall-back to it that did not help ends.
    boolean inVain = situation.has(revision, Trouble.NO_ROOM) && !goal.stopFirst();
    return report.hasWaited(inVain ? situation.grace() : goal.timeout());
  }

  private Decision failed(@Nullable String stopped, String fallback, String cause) {
    report.enter(Step.ROLLBACK, false, stopped, cause);
    return goingBack(fallback, cause);
  }

  private Decision rollBack(Assignment current, Assignment fallback, @Nullable String stopped) {
    report.enter(Step.ROLLBACK, true, stopped, failure());
    report.add(
        new Action.Assign(
            situation.witness().pod(),
            new AssignRequest(
                current.number(),
                fallback.revision(),
                fallback.parallelism(),
                Reasons.rollback(failure()),
                current.cause(),
                true,
                fallback.discardState())));
    return goingBack(fallback.revision(), failure());
  }

  private Decision goingBack(String revision, String cause) {
    return report.struggling(
        Phase.RECOVERING, "RollingBack", "Going back to revision " + revision + ". " + cause);
  }

  private String failure() {
    Progress last = Objects.requireNonNull(situation.before.progress());
    return Objects.requireNonNullElse(last.failure(), "");
  }
}
