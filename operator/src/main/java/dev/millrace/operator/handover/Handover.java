package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which a job starts, rescales, upgrades, suspends, restores and ends, as a pure
 * function.
 *
 * <pre>
 * Prepare    new pods plan the program and fetch state while the old job runs; an edit starts over
 * Savepoint  the old coordinator stops at a savepoint and logs the new assignment;
 *            if it is too broken or too slow, the assignment is logged without it
 * Restore    the new pods run up to their first checkpoint; edits wait, a failure rolls back
 * Confirm    the old pods go
 * </pre>
 *
 * <p>Each step is written to the status before the next begins, so each gets its Event and its own
 * time-out, whenever the operator restarts. This class only picks the part that applies.
 */
public final class Handover extends Pass {
  private Handover(Observation observed) {
    super(observed);
  }

  /**
   * Decides and acts, and decides again as long as acting brings an obstacle to light.
   *
   * @param perform carries out actions, and returns what kept pods from being created, if anything
   * @return the last decision, whose status is to be written
   */
  public static Decision carryOut(
      Observation observed, Function<List<Action>, Observation.@Nullable Obstacle> perform) {
    Set<Action> done = new HashSet<>();
    while (true) {
      Decision decision = new Handover(observed).decide();
      Observation.Obstacle obstacle =
          perform.apply(decision.actions().stream().filter(done::add).toList());
      if (obstacle == null) {
        return decision;
      }
      observed = observed.with(obstacle);
    }
  }

  private Decision decide() {
    boolean saving = new Savepoints(this).attend();
    if (goal.deleted()) {
      return new Deletion(this, saving).decide();
    }
    Goal.Restore restore = situation.pendingRestore();
    if (situation.before.phase() == Phase.FINISHED && restore == null) {
      return new Rest(this).finished();
    }
    JobView view = situation.view;
    if (view == null) {
      return new Blind(this, saving).decide();
    }
    Assignment current = situation.running();
    if (!situation.seesOwnState()) {
      if (goal.parallelism() == 0) {
        return new Rest(this).suspended();
      }
      if (situation.isOwnedByAnother() || restore == null) {
        return wrongStorage(view);
      }
    } else if (current != null) {
      return new Running(this, view, current).decide();
    }
    if (restore != null) {
      return new Rewind(this, restore, saving).decide();
    }
    if (view.finished()) {
      return new Rest(this).finished();
    }
    return goal.parallelism() == 0 ? new Rest(this).suspended() : new Start(this).decide();
  }

  private Decision wrongStorage(JobView view) {
    if (situation.isMoved()) {
      return new Start(this).move();
    }
    // One pod goes on looking, and the revision that ran stays for when the files come back.
    Worker first = situation.worker(goal.revision(), 0);
    sizes.need(goal.revision(), 1);
    if (first == null || first.view() == null) {
      sizes.hold(situation.witnessRevision());
    }
    sizes.keepLastRevision();
    sizes.provide(true);
    report.enter(Step.DONE);
    if (!situation.isOwnedByAnother()) {
      JobStatus.Snapshot known = Objects.requireNonNull(situation.before.lastCheckpoint());
      return report.stalled(
          Phase.FAILED,
          "StateLost",
          "The storage %s does not hold the job's newest state, %s. Put the files or spec.storage back, or say where to start with a new value of spec.restoreFrom."
              .formatted(situation.home, known.uri()));
    }
    String nonce = goal.wishes().takeOverNonce();
    if (nonce != null
        && !nonce.equals(situation.handled.takeOverNonce())
        && !view.takeOvers().contains(nonce)) {
      new Start(this).takeOver(nonce);
      return report.working(
          Phase.PENDING,
          "TakingOver",
          "Taking the storage %s from the StreamingJob with UID %s."
              .formatted(situation.home, view.owner()));
    }
    return report.stalled(
        Phase.PENDING,
        "StorageInUse",
        "The storage %s belongs to another StreamingJob (UID %s), which has not released it. Delete that job or choose another spec.storage; if it is gone for good, set spec.takeOverNonce to a new value."
            .formatted(situation.home, view.owner()));
  }
}
