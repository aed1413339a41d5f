package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus.Progress;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.time.Duration;
import java.util.Objects;

/**
 * The last handover: a savepoint, the release of the storage, and then the finalizer goes. The
 * savepoint gets half of the time-out, so that there is time left to release.
 */
final class Deletion {
  private final Situation situation;
  private final Report report;
  private final Phase phase;

  Deletion(Situation situation) {
    this.situation = situation;
    this.report = new Report(situation);
    this.phase = Objects.requireNonNullElse(situation.before.phase(), Phase.PENDING);
  }

  Decision decide() {
    // The clock starts when an operator first sees the deletion, so an outage does not use it up.
    Progress last = situation.before.progress();
    report.enter(Step.DELETE, last != null && last.step() == Step.DELETE);
    JobView view = situation.view;
    Observation.Obstacle obstacle = situation.observed.obstacle();
    if (situation.before.storage() == null) {
      letGo();
      return report.working(phase, "Deleted", "The job never started.");
    }
    if (view != null && !situation.isOwner()) {
      letGo();
      String snapshot = report.newestSnapshot();
      return report.working(
          phase,
          "Deleted",
          "The storage "
              + situation.home
              + " is kept."
              + situation.unpublished()
              + (snapshot == null ? "" : " Applying the job again resumes from " + snapshot + "."));
    }
    if (obstacle != null && obstacle.storageGone()) {
      letGo();
      return report.working(
          phase, "Deleted", "There is no storage to release. " + obstacle.message());
    }
    if (report.hasWaited(situation.observed.timeout())) {
      letGo();
      return report.struggling(
          phase,
          "NotReleased",
          "The storage " + situation.home + " could not be released in time. Its files are kept.");
    }
    if (view == null) {
      report.add(new Action.StartChore(situation.home));
      return report.working(
          phase,
          "Release",
          "Starting a pod to release the storage."
              + (obstacle == null ? "" : " " + obstacle.message()));
    }
    Assignment current = situation.running();
    if (current != null && !situation.isHopeless(current) && mayWaitFor(current)) {
      if (situation.coordinatorState(current) == State.RUNNING) {
        report.add(
            new Action.HandOver(
                situation.coordinator(current),
                new AssignRequest(
                    current.number(),
                    current.revision(),
                    0,
                    Reasons.DELETE,
                    situation.goal.generation(),
                    false)));
      }
      return report.working(phase, "Savepoint", "Stopping the job at a last savepoint.");
    }
    report.add(new Action.Release(situation.witness()));
    return current == null
        ? report.working(phase, "Release", "Releasing the storage.")
        : report.struggling(
            phase,
            "SavepointSkipped",
            "The job cannot take a last savepoint, so its newest checkpoint serves.");
  }

  private boolean mayWaitFor(Assignment current) {
    Duration half = situation.observed.timeout().dividedBy(2);
    return !report.hasWaited(half)
        && (situation.canTakeSavepoint(current) || !report.hasWaited(situation.grace()));
  }

  private void letGo() {
    report.removeAllGroups();
    report.add(new Action.LetGo());
  }
}
