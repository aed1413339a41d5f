package dev.millrace.runtime.worker;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.checkpoint.Savepoints;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.coordinator.Loans;
import dev.millrace.runtime.coordinator.Rewind;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.storage.DamagedStateException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What a worker does to the job's storage on request: savepoints out, and restores in. */
record StorageWork(WorkerIdentity identity, JobLog log, Origins origins) {
  /**
   * Returns the savepoint's path.
   *
   * @param loans those of the coordinator, if this worker is one
   */
  String savepoint(SavepointRequest request, @Nullable Loans loans)
      throws IOException, InterruptedException {
    Savepoints savepoints = new Savepoints(origins.own());
    if (!savepoints.has(request.name())) {
      SnapshotInfo fresh = loans == null ? null : loans.borrow();
      try {
        savepoints.write(request, fresh != null ? fresh : newestAtRest());
      } finally {
        if (loans != null && fresh != null) {
          loans.giveBack(fresh);
        }
      }
    }
    if (request.retain() > 0) {
      savepoints.retainScheduled(request.retain());
    }
    return Savepoints.path(request.name());
  }

  boolean mayRestore(LogEntry tail) {
    return !tail.state().mayRun() && tail.state().mayOwn(identity.resource());
  }

  void restore(JobSetup setup, RestoreRequest request) throws IOException {
    while (true) {
      LogEntry tail = tailOrStandIn();
      if (tail.state().tenure().restores().contains(request.key())) {
        return;
      }
      if (!mayRestore(tail)) {
        throw new MillraceException("The job was started again before it had been restored.");
      }
      Snapshot origin = origins.of(request);
      String resource = identity.resource();
      if (Rewind.to(setup, tail, resource, request.key(), origin, request.discardState())) {
        return;
      }
    }
  }

  /** A restore is the way out for a job whose log is lost, so it cannot insist on one. */
  LogEntry tailOrStandIn() throws IOException {
    SnapshotStore snapshots = new SnapshotStore(origins.own());
    try {
      LogEntry tail = log.tail();
      snapshots.requireLog(tail);
      return tail;
    } catch (DamagedStateException lost) {
      return log.inPlaceOfLostTail(
          snapshots.claimsOfFiles().values().stream().reduce(0L, Math::max));
    }
  }

  private SnapshotInfo newestAtRest() throws IOException {
    JobState job = log.tail().state();
    SnapshotInfo newest = job.newestSnapshot();
    if (!job.mayOwn(identity.resource())) {
      throw new MillraceException("The job's storage belongs to another StreamingJob.");
    }
    if (job.finished()) {
      throw new MillraceException("The job has finished, and has no state left to save.");
    }
    if (newest == null || !job.published()) {
      throw new MillraceException(
          "The job has no checkpoint whose output is all published. It must run to make one.");
    }
    return newest;
  }
}
