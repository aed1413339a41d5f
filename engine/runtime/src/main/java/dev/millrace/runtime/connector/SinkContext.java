package dev.millrace.runtime.connector;

import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.storage.Storage;

/** With the subtask, these tell one writer's output from that of any other, past or present. */
public interface SinkContext extends SubtaskContext {
  /** Names this history of the job, in letters and digits. */
  String lineage();

  /** The number of the coordinator's claim in the job log. */
  long claim();

  /** The watermark that has reached this subtask. */
  default long watermark() {
    return Long.MIN_VALUE;
  }

  /** Tells the sinks of one job apart. */
  int sinkNumber();

  /** The job's storage, for output that waits in {@code OutputFiles}. */
  Storage storage();

  /** Asks for the next checkpoint now, because much output is waiting for it. */
  void requestCheckpoint();
}
