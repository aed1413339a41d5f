package dev.millrace.operator.handover;

import dev.millrace.operator.handover.Worker.Trouble;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.Preparation;
import dev.millrace.runtime.control.PrepareRequest;
import java.util.Objects;

/**
 * Finds a pod for storage chores while nothing is to run. The revision that ran last comes first,
 * since it is known to work; then a pod made from the spec; then one with nothing that can be
 * wrong.
 */
final class Chores extends Pass {
  Chores(Pass shared) {
    super(shared);
  }

  /** Provides pods until one gives a view of the log. Returns what keeps them from it. */
  String wake() {
    String revision = candidate();
    boolean crowded = situation.has(revision, Trouble.NO_ROOM);
    sizes.need(revision, Math.max(1, situation.replicas(revision)));
    sizes.keepLastRevision();
    sizes.provide(crowded && Goal.isForChores(revision));
    return situation.cause(revision, 1);
  }

  private String candidate() {
    for (Group group : situation.observed.groups()) {
      Worker first = group.worker(0);
      // It is the storage that fails, and another pod would do no better.
      if (group.location().equals(situation.home) && first != null && first.status() != null) {
        return group.revision();
      }
    }
    String chores = goal.choresRevision();
    if (situation.group(Goal.BARE) != null
        || situation.obstacle(Goal.BARE) != null
        || situation.isBroken(chores)
        || (situation.group(chores) != null
            && situation.hasBeenBlindFor(goal.timeout().dividedBy(2)))) {
      return Goal.BARE;
    }
    Group last = situation.group(situation.before.revision());
    return last == null
            || !last.location().equals(situation.home)
            || situation.group(chores) != null
            || situation.isBroken(last.revision())
            || situation.hasBeenBlindFor(goal.timeout().dividedBy(4))
        ? chores
        : last.revision();
  }

  /**
   * Needs the pod that publishes what the newest snapshot of a stopped job still owes: worker 0 of
   * the revision that the assignment names. Returns that revision.
   */
  String publish() {
    Assignment idle = Objects.requireNonNull(Objects.requireNonNull(situation.view).assignment());
    String named = idle.revision();
    String chores = goal.choresRevision();
    Group group = situation.group(named);
    boolean present = group != null && group.location().equals(situation.home);
    // The spec may have mended what keeps the old program from publishing.
    boolean another =
        !named.equals(chores)
            && (!present
                || (!named.equals(goal.revision())
                    && (situation.isBroken(named) || report.hasWaited(situation.grace()))));
    boolean crowded = another && situation.has(chores, Trouble.NO_ROOM);
    if (named.equals(chores) || (present && !crowded)) {
      sizes.need(named, 1);
    }
    if (another) {
      sizes.need(chores, 1);
      passOn(idle, present);
    }
    String publisher = present || !another ? named : chores;
    Worker first = situation.worker(publisher, 0);
    if (first == null || (first.view() == null && first.trouble() != Trouble.NO_ROOM)) {
      sizes.hold(situation.witnessRevision());
    }
    sizes.keepLastRevision();
    return publisher;
  }

  /** Whether no pod that could publish will come by waiting. */
  boolean cannotPublish(String publisher) {
    return situation.isBroken(publisher)
        && (publisher.equals(goal.revision()) || situation.isBroken(goal.choresRevision()));
  }

  /** Names the chores pod in the assignment; if that takes it from a pod, only once it fits. */
  private void passOn(Assignment idle, boolean check) {
    Worker worker = situation.worker(goal.choresRevision(), 0);
    JobView view = worker == null ? null : worker.view();
    if (worker == null || view == null || !worker.hasPlanned()) {
      return;
    }
    PrepareRequest request = new PrepareRequest(1, goal.discardState(), null);
    Preparation preparation = worker.preparation(request);
    if (!check || (preparation != null && preparation.stage() == Preparation.Stage.CAUGHT_UP)) {
      report.add(
          new Action.Assign(
              worker.pod(),
              new AssignRequest(
                  idle.number(),
                  goal.choresRevision(),
                  0,
                  idle.reason(),
                  idle.cause(),
                  false,
                  goal.discardState())));
    } else if (preparation == null) {
      report.add(new Action.Prepare(worker.pod(), request));
    }
  }
}
