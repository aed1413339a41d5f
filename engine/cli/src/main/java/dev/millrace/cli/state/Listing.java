package dev.millrace.cli.state;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Savepoints;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The table of all snapshots in a job's storage. */
final class Listing {
  private static final String ROW = "%-14s  %-20s  %15s  %s%n";

  private final Storage storage;
  private final PrintStream out;

  Listing(Storage storage, PrintStream out) {
    this.storage = storage;
    this.out = out;
  }

  /** Returns whether the job has a snapshot to go on from. */
  boolean print() throws IOException {
    LogEntry tail;
    try {
      tail = new JobLog(storage, new SecureRandom()).tail();
      new SnapshotStore(storage).requireLog(tail);
    } catch (DamagedStateException e) {
      // The mend is to start from one of the snapshots, so the user has to see them.
      printWithoutLog();
      throw e;
    }
    if (tail.number() == 0) {
      throw new RefusedException(
          storage.describe("")
              + " holds no job's state. Give the folder named by --state-dir, or a savepoint's.");
    }
    JobState job = tail.state();
    out.printf("Job %s%s%n", job.lineage(), job.finished() ? ", finished" : "");
    out.printf(ROW, "KIND", "TIME", "BYTES", "PATH");
    for (SnapshotInfo snapshot : job.snapshots()) {
      row(
          snapshot.savepoint() ? "savepoint" : "checkpoint",
          snapshot.time(),
          new Snapshot(storage, snapshot.path(), false));
    }
    printSelfContained();
    return job.newestSnapshot() != null;
  }

  private void printWithoutLog() throws IOException {
    out.printf(ROW, "KIND", "TIME", "BYTES", "PATH");
    List<String> names = new ArrayList<>(storage.list(SnapshotStore.MANIFESTS));
    names.sort(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
    for (String name : names) {
      row("unlogged", 0, new Snapshot(storage, SnapshotStore.MANIFESTS + "/" + name, false));
    }
    printSelfContained();
  }

  private void printSelfContained() throws IOException {
    Savepoints savepoints = new Savepoints(storage);
    for (String name : savepoints.names()) {
      row("self-contained", 0, savepoints.get(name));
    }
    out.println();
    out.flush();
  }

  /** Without a time from the log, the manifest's serves. */
  private void row(String kind, long logged, Snapshot snapshot) throws IOException {
    long time = logged;
    String size;
    try {
      Manifest manifest = snapshot.read();
      time = time == 0 ? manifest.time() : time;
      size = Report.number(manifest.states().stream().mapToLong(Report::storedBytes).sum());
    } catch (DamagedStateException e) {
      size = "unreadable";
    }
    out.printf(
        ROW,
        kind,
        time == 0 ? "" : Instant.ofEpochMilli(time).truncatedTo(ChronoUnit.SECONDS),
        size,
        snapshot.describe());
  }
}
