package dev.millrace.operator.handover;

import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.TakeOverRequest;

/** Starts or resumes a job while nothing runs, so there is no savepoint to take. */
final class Start extends Pass {
  Start(Pass shared) {
    super(shared);
  }

  Decision decide() {
    if (situation.isMoved()) {
      return move();
    }
    Preparing preparing = new Preparing(this, null);
    preparing.ask();
    sizes.keepLastRevision();
    sizes.provide(true);
    JobView view = situation.view;
    if (view == null || !preparing.isDone() || !report.wasUnderWay() || !isRecorded()) {
      return preparing.waitFor(Phase.PENDING, Phase.PENDING);
    }
    report.enter(Step.PREPARE, true);
    String nonce = goal.wishes().takeOverNonce();
    if (nonce != null && !view.takeOvers().contains(nonce)) {
      // Once used up, it cannot take the storage for a copy of this manifest in another cluster.
      takeOver(nonce);
      return preparing.waitFor(Phase.PENDING, Phase.PENDING);
    }
    String snapshot = report.newestSnapshot();
    Assignment idle = view.assignment();
    String reason = snapshot == null ? Reasons.START : Reasons.RESUME;
    if (idle != null && idle.reason().equals(Reasons.RESTORE)) {
      reason = Reasons.RESTORE;
    }
    report.add(new Action.Assign(situation.witness().pod(), situation.request(reason)));
    return snapshot == null
        ? report.working(Phase.PENDING, "Starting", "Starting with empty state.")
        : report.working(Phase.PENDING, "Resuming", "Resuming from " + snapshot + ".");
  }

  void takeOver(String nonce) {
    if (isRecorded() || situation.before.lastCheckpoint() != null) {
      report.add(new Action.TakeOver(situation.witness().pod(), new TakeOverRequest(nonce)));
    }
  }

  /** Turns to the storage that the spec names. */
  Decision move() {
    report.removeAllGroups();
    report.enter(Step.DONE);
    return report.working(
        Phase.PENDING, "Moving", "Looking for the job's state in " + goal.location() + ".");
  }

  /** The spec names other storage while the job may be running. */
  Decision storageChanged(Phase phase) {
    report.enter(Step.DONE);
    Assignment running = situation.running();
    if (running != null && !situation.hasState()) {
      // It may be about to take its first checkpoint, so the log must stop it before it moves.
      report.add(
          new Action.Assign(situation.witness().pod(), situation.stop(running, Reasons.MOVE)));
      return report.working(
          Phase.PENDING,
          "Moving",
          "The job has no state yet, and stops to move to " + goal.location() + ".");
    }
    return report.stalled(
        phase,
        "StorageChanged",
        "The job's state is in %s, but the spec names %s. Put spec.storage back, or say where to start with a new value of spec.restoreFrom."
            .formatted(situation.home, goal.location()));
  }

  /** Deletion releases only storage that the status names, so it is named before it is taken. */
  private boolean isRecorded() {
    return situation.home.equals(situation.recordedLocation());
  }
}
