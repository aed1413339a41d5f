package dev.millrace.operator.simulation;

import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** One job's storage: the real log, and snapshots that stand for state. */
final class Store {
  final Storage files = new MemoryStorage();
  final Map<String, Output.State> snapshots = new HashMap<>();
  final TreeMap<String, Output.State> savepoints = new TreeMap<>();

  private List<String> entriesRead;
  private JobState job;

  /** The truth, read without faults. */
  JobState job() {
    try {
      List<String> entries = files.list(JobLog.FOLDER);
      if (!entries.equals(entriesRead)) {
        job = new JobLog(files, new SplittableRandom(0)).tail().state();
        entriesRead = entries;
      }
      return job;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Output.State stateIn(JobState job) {
    return job.newestSnapshot() == null
        ? Output.State.EMPTY
        : snapshots.get(job.newestSnapshot().path());
  }
}
