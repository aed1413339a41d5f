package dev.millrace.operator.handover;

import static dev.millrace.operator.handover.Reasons.describe;
import static dev.millrace.operator.handover.Reasons.phaseOf;

import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which a job starts, rescales, upgrades, suspends and resumes, as a pure function.
 *
 * <pre>
 * Prepare    new pods plan the program while the old job runs; an edit starts this over
 * Savepoint  the old coordinator stops at a savepoint and logs the new assignment;
 *            if it is too broken or too slow, the assignment is logged without it
 * Restore    the new pods run up to their first checkpoint; edits wait, a failure rolls back
 * Confirm    the old pods go
 * </pre>
 *
 * <p>Each step is written to the status before the next begins, so each gets its Event and its own
 * time-out, whenever the operator restarts.
 */
public final class Handover {
  private final Situation situation;
  private final Goal goal;
  private final Report report;
  private final Sizes sizes;

  private Handover(Situation situation) {
    this.situation = situation;
    this.goal = situation.goal;
    this.report = new Report(situation);
    this.sizes = new Sizes(situation, report);
  }

  public static Decision next(Observation observed) {
    Situation situation = new Situation(observed);
    return observed.goal().deleted()
        ? new Deletion(situation).decide()
        : new Handover(situation).decide();
  }

  private Decision decide() {
    JobView view = situation.view;
    if (situation.before.phase() == Phase.FINISHED) {
      return finished();
    }
    if (view == null) {
      return withoutLog();
    }
    if (situation.hasLostState() || situation.isOwnedByAnother()) {
      return goal.parallelism() == 0 ? suspended() : wrongStorage(view);
    }
    if (view.finished()) {
      return finished();
    }
    Assignment current = situation.running();
    if (current != null) {
      return running(view, current);
    }
    return goal.parallelism() == 0 ? suspended() : start();
  }

  /** No worker can tell what is assigned, so nothing that may be running is touched. */
  private Decision withoutLog() {
    String running = situation.before.revision();
    if (goal.parallelism() == 0) {
      if (running == null || situation.observed.groups().isEmpty()) {
        return suspended();
      }
      report.enter(Step.SAVEPOINT, report.wasUnderWay());
      return report.hasWaited(situation.grace())
          ? suspended()
          : report.struggling(
              Phase.RECOVERING,
              "Savepoint",
              "Waiting for a worker to take a savepoint. " + situation.cause(running, 1));
    }
    if (running == null) {
      return start();
    }
    if (!situation.home.equals(goal.location())) {
      return storageChanged(Phase.RECOVERING);
    }
    // The goal's pods give a view of the log even when the running revision's never come back.
    sizes.need(goal.revision(), goal.pods());
    sizes.provide(false);
    Decision blocked = blocked(Phase.RECOVERING);
    return blocked != null
        ? blocked
        : report.struggling(Phase.RECOVERING, "Recovering", situation.cause(running, 1));
  }

  private Decision wrongStorage(JobView view) {
    if (!situation.home.equals(goal.location())) {
      report.removeAllGroups();
    }
    report.enter(Step.DONE);
    if (situation.hasLostState()) {
      return report.stalled(
          Phase.FAILED,
          "StateLost",
          "The storage %s does not hold the job's newest state, %s. Put the files or spec.storage back. To go on from whatever the storage holds, delete the job and apply it again."
              .formatted(
                  situation.home, Objects.requireNonNull(situation.before.lastCheckpoint()).uri()));
    }
    return report.stalled(
        Phase.PENDING,
        "StorageInUse",
        "The storage %s belongs to another StreamingJob (UID %s), which has not released it. Delete that job, or choose another spec.storage."
            .formatted(situation.home, view.owner()));
  }

  private Decision storageChanged(Phase phase) {
    report.enter(Step.DONE);
    if (!situation.hasState()) {
      report.removeAllGroups();
      return report.working(
          Phase.PENDING,
          "Moving",
          "The job has no state yet, and moves to " + goal.location() + ".");
    }
    return report.stalled(
        phase,
        "StorageChanged",
        "The job's state is in %s, but the spec names %s. Put spec.storage back; or set parallelism to 0, copy the folder and scale up again."
            .formatted(situation.home, goal.location()));
  }

  private Decision suspended() {
    return rest(
        Phase.SUSPENDED,
        "Suspended",
        situation.hasState()
            ? "The job keeps its state and has no pods. Raise parallelism to resume."
            : "The job has no pods. Raise parallelism to start it.");
  }

  private Decision finished() {
    return rest(
        Phase.FINISHED, "Finished", "The job has read all its input and published all its output.");
  }

  private Decision rest(Phase phase, String reason, String message) {
    if (situation.observed.groups().isEmpty()) {
      report.enter(Step.DONE);
      return report.ready(phase, reason, message);
    }
    // Once the pods are gone, only the status knows what the log says.
    if (report.wasAt(Step.CONFIRM) && situation.before.phase() == phase) {
      report.removeAllGroups();
    }
    report.enter(Step.CONFIRM);
    return report.working(
        phase, "Confirm", "The job has stopped; removing its pods." + situation.unpublished());
  }

  /** Nothing runs, so there is no savepoint to take. */
  private Decision start() {
    if (!situation.home.equals(goal.location())) {
      report.removeAllGroups();
      report.enter(Step.DONE);
      return report.working(
          Phase.PENDING, "Moving", "Looking for the job's state in " + goal.location() + ".");
    }
    sizes.needGoal();
    sizes.provide(true);
    // Deletion releases only storage that the status names, so it must be named before it is taken.
    boolean recorded = situation.home.equals(Situation.recordedLocation(situation.before));
    if (!situation.isGoalPrepared() || !report.wasUnderWay() || !recorded) {
      return preparing(Phase.PENDING, null);
    }
    String snapshot = report.newestSnapshot();
    report.enter(Step.PREPARE, true);
    report.add(
        new Action.Assign(
            situation.witness(),
            situation.request(snapshot == null ? Reasons.START : Reasons.RESUME)));
    return snapshot == null
        ? report.working(Phase.PENDING, "Starting", "Starting with empty state.")
        : report.working(Phase.PENDING, "Resuming", "Resuming from " + snapshot + ".");
  }

  private Decision running(JobView view, Assignment current) {
    Assignment fallback = fallback(view, current);
    sizes.need(current.revision(), situation.pods(current));
    if (fallback != null) {
      sizes.need(fallback.revision(), situation.pods(fallback));
      sizes.provide(true);
      return restoringWithFallback(current, fallback);
    }
    boolean reached =
        current.revision().equals(goal.revision()) && current.parallelism() == goal.parallelism();
    boolean rolledBack = Reasons.isRollback(current) && current.cause() == goal.generation();
    boolean moved = goal.parallelism() > 0 && !situation.home.equals(goal.location());
    if (goal.parallelism() > 0 && !reached && !rolledBack && !moved) {
      sizes.needGoal();
    }
    // A savepoint under way may be for an earlier edit, whose pods are about to get the job.
    boolean stopping = situation.coordinatorState(current) == State.STOPPING;
    sizes.provide(!stopping);

    if (!report.isAnnounced()) {
      return restoring(current);
    }
    if (view.confirmed() && report.wasAt(Step.RESTORE)) {
      report.enter(Step.CONFIRM);
      return report.working(
          phaseOf(current),
          "Confirm",
          "The first checkpoint is complete; removing any pods that are not needed.");
    }
    if (moved) {
      return storageChanged(situation.health(current));
    }
    if (rolledBack) {
      report.enter(Step.DONE);
      return report.stalled(
          situation.health(current),
          "RolledBack",
          "The job went back to "
              + describe(current)
              + ". Edit the spec to try again. The cause: "
              + Reasons.failure(current));
    }
    return reached && !stopping ? steady(view, current) : change(current);
  }

  /** Where the job goes back to if the current assignment fails; null once there is no way back. */
  private @Nullable Assignment fallback(JobView view, Assignment current) {
    Assignment previous = view.previous();
    return view.confirmed()
            || Reasons.isRollback(current)
            || previous == null
            || previous.parallelism() == 0
            || situation.group(previous.revision()) == null
        ? null
        : previous;
  }

  private Decision change(Assignment current) {
    boolean healthy = situation.canTakeSavepoint(current);
    Phase phase = healthy ? phaseOf(situation.reason(current)) : situation.health(current);
    if (goal.parallelism() > 0 && !(situation.isGoalPrepared() && report.wasUnderWay())) {
      return preparing(phase, current);
    }
    // A failing job's clock runs from the edit, or its restarts could put this off for ever.
    report.enter(
        Step.SAVEPOINT, report.wasUnderWay() && (report.wasAt(Step.SAVEPOINT) || !healthy));
    AssignRequest request = situation.request(situation.reason(current));
    if (situation.isHopeless(current)
        || report.hasWaited(healthy ? situation.observed.timeout() : situation.grace())) {
      report.add(new Action.Assign(situation.witness(), request));
      return report.struggling(
          phase,
          "SavepointSkipped",
          "The job "
              + (healthy ? "is too slow to" : "cannot")
              + " take a savepoint, so its newest checkpoint serves.");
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
    return report.working(phase, "Savepoint", "Stopping " + describe(current) + " at a savepoint.");
  }

  private Decision preparing(Phase phase, @Nullable Assignment current) {
    report.enter(Step.PREPARE, report.wasUnderWay());
    Phase undisturbed = current == null ? Phase.PENDING : situation.health(current);
    Decision blocked = blocked(undisturbed);
    if (blocked != null) {
      return blocked;
    }
    if (!situation.isGoalPrepared() && report.hasWaited(situation.observed.timeout())) {
      return report.stalled(
          undisturbed,
          "TimedOut",
          "The new pods are not ready after %d s. %s"
              .formatted(
                  situation.observed.timeout().toSeconds(),
                  situation.cause(goal.revision(), goal.pods())));
    }
    String message = "Preparing " + describe(goal.revision(), goal.parallelism()) + ".";
    for (int index = 0; index < goal.pods(); index++) {
      Worker worker = situation.worker(goal.revision(), index);
      if (worker != null && !worker.isPrepared() && worker.problem() != null) {
        return report.working(phase, "Prepare", message + " " + worker.problem());
      }
    }
    return report.working(phase, "Prepare", message);
  }

  /** Tells why the goal's pods cannot get ready by waiting alone, if that is so. */
  private @Nullable Decision blocked(Phase phase) {
    Observation.Obstacle obstacle = situation.observed.obstacle();
    if (obstacle != null) {
      return report.stalled(phase, "CannotCreatePods", obstacle.message());
    }
    for (int index = 0; index < goal.pods(); index++) {
      Worker worker = situation.worker(goal.revision(), index);
      if (worker == null || worker.isPrepared() || worker.problem() == null) {
        continue;
      }
      if (worker.is(State.REFUSED)) {
        return report.stalled(
            phase == Phase.PENDING ? Phase.FAILED : phase, "Refused", worker.problem());
      }
      if (worker.cannotStart()) {
        return report.stalled(phase, "CannotStart", worker.problem());
      }
      if (worker.status() != null && !worker.is(State.STARTING)) {
        return report.stalled(phase, "StorageUnreadable", worker.problem());
      }
    }
    return null;
  }

  private Decision restoringWithFallback(Assignment current, Assignment fallback) {
    report.enter(Step.RESTORE);
    boolean failing = situation.coordinatorState(current) == State.RECOVERING;
    if (!situation.isHopeless(current)
        && !report.hasWaited(failing ? situation.grace() : situation.observed.timeout())) {
      return restoring(current);
    }
    String cause =
        situation.canTakeSavepoint(current)
            ? "No checkpoint completed in time."
            : situation.cause(current);
    report.add(
        new Action.Assign(
            situation.witness(),
            new AssignRequest(
                current.number(),
                fallback.revision(),
                fallback.parallelism(),
                Reasons.rollback(cause),
                current.cause(),
                true)));
    return report.struggling(
        phaseOf(current), "RollingBack", "Going back to " + describe(fallback) + ". " + cause);
  }

  private Decision restoring(Assignment current) {
    boolean announced = report.wasAt(Step.RESTORE);
    report.enter(Step.RESTORE);
    if (announced && situation.coordinatorState(current) == State.RECOVERING) {
      return report.struggling(Phase.RECOVERING, "Recovering", situation.cause(current));
    }
    return report.working(
        phaseOf(current),
        "Restore",
        "The job is assigned to " + describe(current) + "; waiting for its first checkpoint.");
  }

  private Decision steady(JobView view, Assignment current) {
    Phase health = situation.health(current);
    if (health == Phase.FAILED) {
      report.enter(Step.DONE);
      return report.stalled(health, "Failed", situation.cause(current));
    }
    if (!view.confirmed()) {
      report.enter(Step.RESTORE);
      return situation.coordinatorState(current) != State.RECOVERING
              && report.hasWaited(situation.observed.timeout())
          ? report.stalled(
              health,
              "TimedOut",
              "The job has not completed its first checkpoint. " + situation.cause(current))
          : restoring(current);
    }
    if (report.wasAt(Step.CONFIRM) && sizes.hasSurplus()) {
      report.enter(Step.CONFIRM);
      return report.working(phaseOf(current), "Confirm", situation.before.message());
    }
    report.enter(Step.DONE);
    Worker coordinator = situation.worker(current.revision(), 0);
    if (health == Phase.RUNNING && coordinator != null && coordinator.problem() != null) {
      return report.struggling(health, "Unhealthy", coordinator.problem());
    }
    // The coordinator may not have noticed yet that a pod is gone.
    return health == Phase.RUNNING && situation.hasAllPods(current)
        ? report.ready(health, "Running", "Running " + describe(current) + ".")
        : report.struggling(Phase.RECOVERING, "Recovering", situation.cause(current));
  }
}
