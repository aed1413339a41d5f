package dev.millrace.runtime.dataflow;

import dev.millrace.runtime.state.StateStore;

/** What the runtime gives an {@link Operator}. */
public interface OperatorContext extends SubtaskContext {
  /** The output with that index; 0 is the main one. */
  Output output(int index);

  default Output output() {
    return output(0);
  }

  /** Only for operators that declare state, and whose inputs are keyed. */
  StateStore state();

  /**
   * The watermark last given to this operator, also the one being given, or the one restored;
   * {@code Long.MIN_VALUE} before the first.
   */
  long watermark();

  /** Counts records that were dropped for being late, in a metric and in the log. */
  void droppedLate(int records);
}
