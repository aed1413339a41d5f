package dev.millrace.operator.handover;

import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;

/**
 * A job that is to have no pods: it publishes what it owes, and wakes only to write a savepoint.
 */
final class Rest extends Pass {
  Rest(Pass shared) {
    super(shared);
  }

  Decision finished() {
    return rest(
        Phase.FINISHED,
        "Finished",
        "The job has read all its input and published all its output. A new value of spec.restoreFrom runs it again.");
  }

  Decision suspended() {
    if (!situation.owesOutput()) {
      return rest(
          Phase.SUSPENDED,
          "Suspended",
          (situation.hasState()
                  ? "The job keeps its state and has no pods."
                  : "The job has no pods.")
              + " It runs when spec.suspend is false and spec.parallelism is above 0.");
    }
    report.enter(Step.PUBLISH, report.wasEverAt(Step.PUBLISH));
    String publisher = new Chores(this).publish();
    sizes.provide(true);
    return report.hasWaited(goal.timeout())
        ? report.stalled(
            Phase.SUSPENDED,
            "Unpublished",
            "The job has stopped, but cannot publish the output of its newest checkpoint. Nothing is lost, and one pod keeps trying. "
                + situation.cause(publisher, 1))
        : report.working(
            Phase.RESCALING, "Publish", "The job has stopped; publishing its last output.");
  }

  /** The job is to be suspended, and no worker tells whether it is running or owes output. */
  Decision suspendBlind() {
    boolean stopped =
        situation.before.phase() == Phase.SUSPENDED && !report.wasEverAt(Step.PUBLISH);
    if (stopped || situation.before.storage() == null) {
      return suspended();
    }
    Step step = report.wasEverAt(Step.PUBLISH) ? Step.PUBLISH : Step.SAVEPOINT;
    report.enter(step, step == Step.PUBLISH || report.wasUnderWay());
    String cause = new Chores(this).wake();
    if (!report.hasWaited(goal.timeout()) || !situation.hasBeenBlindFor(situation.grace())) {
      boolean hopeless = situation.obstacle(Goal.BARE) != null;
      if (!hopeless || !report.hasWaited(situation.grace())) {
        return report.struggling(
            Phase.RECOVERING, "Savepoint", "Waiting for a worker to stop the job. " + cause);
      }
    }
    report.enter(Step.CONFIRM, false);
    return report.struggling(
        Phase.SUSPENDED,
        "SavepointSkipped",
        "No worker could reach the job's storage, so its newest checkpoint serves, and output that it covers may wait until the job runs again. "
            + cause);
  }

  private Decision rest(Phase phase, String reason, String message) {
    boolean resting = situation.before.phase() == phase;
    // The pod stays even if it finds no state to save, or it would come and go for ever.
    if (resting
        && phase != Phase.FINISHED
        && !situation.observed.savepoints().isEmpty()
        && situation.hasState()) {
      if (situation.view == null) {
        new Chores(this).wake();
      }
      report.enter(Step.DONE);
      return report.ready(phase, reason, message);
    }
    sizes.keepLastRevision();
    if (!sizes.hasSurplus()) {
      report.enter(Step.DONE);
      return report.ready(phase, reason, message);
    }
    // Once the pods are gone, only the status knows what the log says.
    if (resting && !report.wasEverAt(Step.PUBLISH) && report.isAnnounced()) {
      sizes.provide(true);
    }
    if (resting && report.wasAt(Step.DONE)) {
      return report.ready(phase, reason, message);
    }
    report.enter(Step.CONFIRM);
    return report.working(phase, "Confirm", "The job has stopped; removing its pods.");
  }
}
