package dev.millrace.runtime.connector;

import dev.millrace.runtime.dataflow.Batch;

/** Finds the event time of a source's records. Each split has an instance of its own. */
@FunctionalInterface
public interface EventTime {
  /**
   * The records to emit, which may have gained computed columns, with two numbers for each.
   *
   * @param watermarks the watermark that each record justifies; {@code Long.MIN_VALUE} for none
   */
  record Timed(Batch batch, long[] timestamps, long[] watermarks) {}

  Timed assign(Batch read);
}
