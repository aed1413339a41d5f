package dev.millrace.runtime.dataflow;

import dev.millrace.runtime.state.StateStore;
import java.util.function.DoubleSupplier;

/** What operators that run users' functions need besides. Every task's context is one. */
public interface UserCodeContext extends OperatorContext {
  /** Whether the node declares state. */
  boolean hasState();

  /**
   * State that belongs to no key group: a restore gives each subtask the entries of all old ones.
   */
  StateStore unkeyedState();

  int maxParallelism();

  /** The snapshot for which {@link Operator#beforeSnapshot} is being called. */
  long snapshotId();

  /** Passes a watermark on between two batches, if it is higher than the last. */
  void emitWatermark(long watermark);

  /** Stops holding back the watermark of later tasks, until something is emitted again. */
  void markIdle();

  /** Shows a user's metric. Another thread reads it. */
  void gauge(String name, DoubleSupplier value);
}
