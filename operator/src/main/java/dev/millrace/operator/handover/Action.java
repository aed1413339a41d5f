package dev.millrace.operator.handover;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.TakeOverRequest;

/** Something for the operator to do. Each may be lost, repeated or late without harm to data. */
public sealed interface Action {
  /** Gives a revision this many pods. One that the goal can create is created or repaired. */
  record Scale(String revision, int replicas) implements Action {}

  /** Deletes a revision's StatefulSet. */
  record Remove(String revision) implements Action {}

  /** Removes the finalizer. */
  record LetGo() implements Action {}

  /** A call to one worker. */
  sealed interface Call extends Action {
    String pod();
  }

  /** Has a worker check its program against the state, and fetch its share. */
  record Prepare(String pod, PrepareRequest request) implements Call {}

  /** Asks the coordinator to stop at a savepoint and then log the assignment. */
  record HandOver(String pod, AssignRequest request) implements Call {}

  /** Logs the assignment at once, so that the newest checkpoint serves. */
  record Assign(String pod, AssignRequest request) implements Call {}

  /** Replaces the state of a job that has stopped. */
  record Restore(String pod, RestoreRequest request) implements Call {}

  /** Has a self-contained savepoint written. */
  record Save(String pod, SavepointRequest request) implements Call {}

  /** Takes the storage, whoever owns it. */
  record TakeOver(String pod, TakeOverRequest request) implements Call {}

  /** Gives up the storage. */
  record Release(String pod) implements Call {}
}
