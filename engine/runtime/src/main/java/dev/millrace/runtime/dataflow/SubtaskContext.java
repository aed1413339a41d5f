package dev.millrace.runtime.dataflow;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Where in a job a piece of code runs. */
public interface SubtaskContext {
  int subtask();

  int parallelism();

  /** Processing time, in epoch milliseconds. */
  long now();

  /**
   * Whether a failed job shows the cause in its status and is started again. If not, a failure ends
   * the process, so it is better to wait for an outside system that has worked before.
   */
  default boolean restartsOnFailure() {
    return false;
  }

  /** Where results that are meant for standard output go. */
  PrintStream standardOutput();

  /** The most records for a source to read at once. It falls while the job is slow to take them. */
  default int batchSize() {
    return Batch.TARGET_SIZE;
  }

  /** Counts, in a metric, a record or value that a format could not read and has passed over. */
  default void countUnreadable() {}

  /** Takes a source's unreadable records; null if its table names no dead-letter table. */
  default @Nullable Output deadLetters() {
    return null;
  }

  /** What a printed line begins with: the label, if any, and the subtask, if there are several. */
  default String printPrefix(String label) {
    String prefix =
        parallelism() == 1 ? label : label + (label.isEmpty() ? "" : ":") + (subtask() + 1);
    return prefix.isEmpty() ? "" : prefix + "> ";
  }
}
