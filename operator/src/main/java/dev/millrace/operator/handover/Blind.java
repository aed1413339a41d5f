package dev.millrace.operator.handover;

import dev.millrace.operator.handover.Worker.Trouble;
import dev.millrace.operator.resource.JobStatus.Progress;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.WorkerStatus.State;

/**
 * No worker can tell what the log says. The job may be running all the same, so pods are added to
 * get a view, and only those that Kubernetes cannot run are taken away.
 */
final class Blind extends Pass {
  private final boolean saving;

  Blind(Pass shared, boolean saving) {
    super(shared);
    this.saving = saving;
  }

  Decision decide() {
    Progress last = situation.before.progress();
    String revision = situation.before.revision();
    if (last != null && last.stopped() != null && revision != null && isWayBack(last.stopped())) {
      return new Trial(this).blind(last.stopped(), revision);
    }
    if (goal.parallelism() == 0) {
      return new Rest(this).suspendBlind();
    }
    Goal.Restore restore = situation.pendingRestore();
    if (restore != null && isRewinding(restore)) {
      return new Rewind(this, restore, saving).decide();
    }
    if (revision == null || situation.before.parallelism() == 0) {
      return new Start(this).decide();
    }
    if (!situation.isMoved()) {
      return recovering(revision);
    }
    boolean lost = situation.isBroken(revision) || situation.hasBeenBlindFor(goal.timeout());
    boolean mayMove = restore == null ? !situation.hasState() : restore.unresolved() == null;
    if (mayMove && lost) {
      return new Start(this).move();
    }
    return (restore == null && !mayMove)
        ? new Start(this).storageChanged(Phase.RECOVERING)
        : report.struggling(Phase.RECOVERING, "Recovering", situation.cause(revision, 1));
  }

  /** Old pods that do not come back must not keep a later edit waiting for ever. */
  private boolean isWayBack(String stopped) {
    return situation.group(stopped) != null
        && !(report.wasAt(Step.ROLLBACK) && report.hasWaited(goal.timeout()));
  }

  private boolean isRewinding(Goal.Restore restore) {
    if (restore.unresolved() != null) {
      return false;
    }
    if ((report.wasAt(Step.PUBLISH) || report.wasAt(Step.REWIND))
        && situation.before.observedGeneration() == goal.generation()) {
      return true;
    }
    // A log that cannot be read may well remember the value with which the job was applied again.
    return !situation.isMoved()
        && !restore.key().equals(situation.handled.createdWith())
        && situation
            .workersAtHome()
            .anyMatch(
                worker ->
                    worker.is(State.FAILED)
                        || (worker.status() != null
                            && situation.hasBeenBlindFor(situation.grace())));
  }

  private Decision recovering(String running) {
    boolean down =
        situation.replicas(running) == 0
            || situation.has(running, Trouble.CANNOT_START)
            || situation.has(running, Trouble.NO_ROOM);
    int pods = situation.pods(running, situation.before.parallelism());
    boolean other = !running.equals(goal.revision());
    boolean goalStarted = situation.replicas(goal.revision()) > 0;
    // The goal's pod gives a view even if the running revision's never come back.
    if (other && (goalStarted || situation.hasBeenBlindFor(situation.grace()))) {
      sizes.need(goal.revision(), Math.max(1, situation.replicas(goal.revision())));
    } else if (other && situation.group(running) == null) {
      sizes.need(goal.revision(), 1);
    }
    boolean givingWay =
        other
            && down
            && goalStarted
            && (situation.replicas(running) == 0
                ? !situation.isBroken(goal.revision())
                : situation.has(goal.revision(), Trouble.NO_ROOM));
    sizes.need(running, givingWay ? 0 : Math.max(pods, situation.replicas(running)));
    // Pods of any other revision may just have been given the job.
    for (Group group : situation.observed.groups()) {
      if (!group.revision().equals(running) && !cannotRun(group)) {
        sizes.hold(group.revision());
      }
    }
    sizes.provide(true);
    if (report.wasAt(Step.ROLLBACK) || situation.before.progress() == null) {
      report.enter(Step.DONE);
    }
    Decision blocked = new Preparing(this, null).blocked(Phase.RECOVERING);
    return blocked != null
        ? blocked
        : report.struggling(
            Phase.RECOVERING,
            "Recovering",
            situation.cause(givingWay ? goal.revision() : running, 1));
  }

  private boolean cannotRun(Group group) {
    Worker first = group.worker(0);
    return first != null && first.trouble() == Trouble.CANNOT_START;
  }
}
