package dev.millrace.operator.simulation;

/** How a simulated revision behaves. Its name begins with the constant's. */
enum Program {
  GOOD,
  REFUSED,
  BAD_IMAGE,
  /** Prepares well, and fails before its first checkpoint. */
  FAILS_AT_ONCE,
  /** Is confirmed, and then fails after every restart. */
  FAILS_LATER,
  /** Runs, but never completes a handover's savepoint. */
  SLOW_SAVEPOINT,
  /** Is confirmed, and then runs without completing a checkpoint. */
  HANGS,
  /** Finishes after a few checkpoints. */
  BOUNDED;

  static Program of(String revision) {
    return revision.contains("-") ? valueOf(revision.split("-", 2)[0]) : REFUSED;
  }
}
