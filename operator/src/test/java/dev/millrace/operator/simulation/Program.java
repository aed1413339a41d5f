package dev.millrace.operator.simulation;

/** How a simulated revision behaves. Its name holds the constant's. */
enum Program {
  GOOD,
  /** As good, but keeps its state under another id. */
  OTHER_STATE,
  REFUSED,
  BAD_IMAGE,
  /** The API server or the administrator refuses its pods. */
  NOT_ALLOWED,
  /** Prepares well, and fails before its first checkpoint. */
  FAILS_AT_ONCE,
  /** Is confirmed, and then fails after every restart. */
  FAILS_LATER,
  /** Runs, but never completes a handover's savepoint. */
  SLOW_SAVEPOINT,
  /** Is confirmed, and then runs without completing a checkpoint. */
  HANGS,
  /** Finishes after a few checkpoints. */
  BOUNDED,
  /** A pod that was given no program. */
  NONE;

  static Program of(String revision) {
    String name = revision.replaceAll("[^A-Z_]", "");
    return name.isEmpty() ? NONE : valueOf(name);
  }

  String stateId() {
    return this == OTHER_STATE ? "sums" : "counts";
  }
}
