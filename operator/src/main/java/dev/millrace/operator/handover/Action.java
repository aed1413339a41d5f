package dev.millrace.operator.handover;

import dev.millrace.runtime.control.AssignRequest;

/** Something for the operator to do. Each may be lost, repeated or late without harm to data. */
public sealed interface Action {
  /** Gives a revision this many pods. The goal's revision is created or repaired as needed. */
  record Scale(String revision, int replicas) implements Action {}

  /** Starts the pod of {@link Group#CHORE}. */
  record StartChore(Location location) implements Action {}

  /** Deletes a revision's pods. */
  record Remove(String revision) implements Action {}

  /** Asks the coordinator to stop at a savepoint and then log the assignment. */
  record HandOver(String pod, AssignRequest request) implements Action {}

  /** Logs the assignment at once, so that the newest checkpoint serves. */
  record Assign(String pod, AssignRequest request) implements Action {}

  /** Gives up the storage. */
  record Release(String pod) implements Action {}

  /** Removes the finalizer. */
  record LetGo() implements Action {}
}
