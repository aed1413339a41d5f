package dev.millrace.benchmarks.faults;

/** A point in the coordinator's work, at which it is held while faults strike. */
enum Moment {
  STATE_UPLOAD("create state/", false),
  MANIFEST("create snapshots/", false),
  CHECKPOINT("create log/CHECKPOINT", false),
  PUBLISHED("create log/PUBLISHED", false),
  COLLECTION("delete s", false),
  PREPARE("read snapshots/", true),
  CATCH_UP("create log/ENDING", true),
  SAVEPOINT("create log/SAVEPOINT", true),
  CLAIM("create log/CLAIM", true),
  RESTORE("read state/", true),
  CONFIRM("create log/CHECKPOINT", true);

  private final String operation;
  final boolean inHandover;

  Moment(String operation, boolean inHandover) {
    this.operation = operation;
    this.inHandover = inHandover;
  }

  /** Whether it happens in the revision that takes the job over. */
  boolean isInSuccessor() {
    return inHandover && this != CATCH_UP && this != SAVEPOINT;
  }

  String trap(boolean afterwards) {
    return "trap "
        + (afterwards && !operation.startsWith("read") ? "after " : "before ")
        + operation;
  }
}
