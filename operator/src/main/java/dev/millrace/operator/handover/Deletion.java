package dev.millrace.operator.handover;

import dev.millrace.operator.handover.Observation.Obstacle;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.time.Duration;
import java.util.Objects;

/**
 * The last handover: a savepoint, publishing, the release of the storage, and then the finalizer
 * goes. The savepoint may take until half of the time-out and publishing until three quarters, so
 * that there is time left to release.
 */
final class Deletion extends Pass {
  private final boolean saving;
  private final Phase phase;

  Deletion(Pass shared, boolean saving) {
    super(shared);
    this.saving = saving;
    this.phase = Objects.requireNonNullElse(situation.before.phase(), Phase.PENDING);
  }

  Decision decide() {
    // The clock starts when an operator first sees the deletion, so an outage does not use it up.
    report.enter(Step.DELETE, report.wasEverAt(Step.DELETE));
    JobView view = situation.view;
    Obstacle obstacle = situation.observed.obstacle();
    if (situation.before.storage() == null) {
      return letGo("The job never started.");
    }
    if (view != null && !situation.isOwner()) {
      return released(view);
    }
    if (view == null && obstacle != null && obstacle.kind() == Obstacle.Kind.STORAGE_GONE) {
      return notReleased(situation.mask(obstacle.message()));
    }
    if (report.hasWaited(goal.timeout())) {
      return notReleased("spec.handover.timeout has passed.");
    }
    if (view == null) {
      return report.working(
          phase, "Release", "Waiting for a pod to release the storage. " + new Chores(this).wake());
    }
    Assignment current = situation.running();
    if (!hasUsed(3) && !situation.hasLostState()) {
      if (current != null) {
        return stop(current);
      }
      Chores chores = new Chores(this);
      if (situation.owesOutput() ? !chores.cannotPublish(chores.publish()) : saving) {
        sizes.provide(situation.owesOutput());
        return report.working(
            phase,
            "Publish",
            "The job has stopped; publishing its last output and writing any savepoint that was asked for.");
      }
    }
    report.add(new Action.Release(situation.witness().pod()));
    return report.working(phase, "Release", "Releasing the storage.");
  }

  private Decision stop(Assignment current) {
    AssignRequest request = situation.stop(current, Reasons.DELETE);
    boolean worthWaiting =
        !situation.isHopeless(current)
            && !hasUsed(2)
            && (situation.canTakeSavepoint(current) || !report.hasWaited(situation.grace()));
    if (!worthWaiting) {
      report.add(new Action.Assign(situation.witness().pod(), request));
      return report.struggling(
          phase,
          "SavepointSkipped",
          "The job cannot take a last savepoint, so its newest checkpoint serves.");
    }
    if (situation.coordinatorState(current) == State.RUNNING) {
      report.add(new Action.HandOver(situation.coordinator(current), request));
    }
    return report.working(phase, "Savepoint", "Stopping the job at a last savepoint.");
  }

  private boolean hasUsed(int quarters) {
    Duration quarter = goal.timeout().dividedBy(4);
    return report.hasWaited(quarter.multipliedBy(quarters));
  }

  private Decision released(JobView view) {
    String snapshot = report.newestSnapshot();
    return letGo(
        "The storage "
            + situation.home
            + " is kept."
            + (snapshot == null ? "" : " Applying the job again resumes from " + snapshot + ".")
            + (snapshot == null || view.published()
                ? ""
                : " Output that it covers is published only then."));
  }

  private Decision notReleased(String cause) {
    removeEverything();
    return report.struggling(
        phase,
        "NotReleased",
        "The storage %s was not released, so a job that uses it again needs a new spec.takeOverNonce. %s"
            .formatted(situation.home, cause));
  }

  private Decision letGo(String message) {
    removeEverything();
    return report.working(phase, "Deleted", message);
  }

  private void removeEverything() {
    report.removeAllGroups();
    report.add(new Action.LetGo());
  }
}
