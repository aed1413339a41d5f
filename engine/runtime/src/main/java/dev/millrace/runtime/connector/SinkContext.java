package dev.millrace.runtime.connector;

import dev.millrace.runtime.dataflow.SubtaskContext;

/** With the subtask, these tell one writer's output from that of any other, past or present. */
public interface SinkContext extends SubtaskContext {
  /** Names this history of the job, in letters and digits. */
  String lineage();

  /** The number of the coordinator's claim in the job log. */
  long claim();

  /** Tells the sinks of one job apart. */
  int sinkNumber();
}
