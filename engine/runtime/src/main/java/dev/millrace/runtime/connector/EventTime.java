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

  /** Whether each rise of the watermark must take effect right after the record that caused it. */
  default boolean isExact() {
    return false;
  }

  /** The watermark when the split has had nothing to give. */
  default long withoutRecords() {
    return Long.MIN_VALUE;
  }

  /** Whether the split has been declared idle, whatever the time-out. */
  default boolean isIdle() {
    return false;
  }
}
