package dev.millrace.operator.simulation;

/** What must hold in every run, whatever fails. */
enum Invariant {
  /** No record is in two published pieces of output. */
  NO_RECORD_TWICE,
  /** Once the job has settled, every record that its snapshot covers is published. */
  NO_RECORD_LOST,
  /** Each position in the log is acknowledged to one coordinator only. */
  SINGLE_OWNER,
  /** The snapshot that the log names never falls behind one that was acknowledged. */
  STATE_NEVER_GOES_BACK,
  /** State is dropped, replaced or taken from its owner only where the user has said so. */
  ONLY_NAMED_STATE_GOES,
  /**
   * A revision that is refused or cannot start never gets the job, unless the old one stops first.
   */
  ONLY_PREPARED_REVISIONS_RUN,
  /** The operator never takes pods from a confirmed assignment that it sees. */
  ASSIGNED_PODS_STAY,
  /** A rollback never undoes an assignment that has logged a checkpoint. */
  NO_ROLLBACK_AFTER_CONFIRM,
  /** Once faults end, the job becomes Ready, or Stalled for a true reason, and then stays still. */
  SETTLES,
  /** Deletion ends within its time-out, whatever fails. */
  DELETION_ENDS;

  void check(boolean holds, Object detail) {
    if (!holds) {
      throw new Violation(this, detail);
    }
  }

  static final class Violation extends AssertionError {
    final Invariant invariant;

    Violation(Invariant invariant, Object detail) {
      super(invariant + ": " + detail);
      this.invariant = invariant;
    }
  }
}
