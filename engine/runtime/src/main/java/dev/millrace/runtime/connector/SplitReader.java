package dev.millrace.runtime.connector;

import dev.millrace.runtime.dataflow.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one split, on its subtask's thread. */
public interface SplitReader {
  long UNKNOWN_BACKLOG = -1;

  /** The next records, or null if there are none now. Never waits for records to arrive. */
  @Nullable Batch poll() throws IOException;

  /** After a poll that gave null: how many nanoseconds to wait before the next. */
  default long nanosUntilReady() {
    return 0;
  }

  /** Whether to let other splits go first after each batch, since this one may never run dry. */
  default boolean takesTurns() {
    return false;
  }

  /** False while records may be on their way. Only time spent caught up counts towards idleness. */
  default boolean isCaughtUp() {
    return true;
  }

  /** Whether every record has been polled. */
  boolean isFinished();

  /** The position just after the last polled record. */
  byte[] position();

  /**
   * How many records are there to be polled now; an estimate will do. Asked about once a second, so
   * it must not wait. The autoscaler takes the rate of input from how this grows.
   */
  default long backlog() {
    return UNKNOWN_BACKLOG;
  }

  /** How many records are left in a split that ends, those not yet due included. An estimate. */
  default long remaining() {
    return backlog();
  }

  default void close() throws IOException {}
}
