package dev.millrace.runtime.connector;

import dev.millrace.runtime.dataflow.SubtaskContext;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Where records come from. The source finds splits and reads them. The runtime deals them to
 * subtasks, checkpoints their positions, deals them anew after a rescale, and tracks a watermark
 * for each.
 */
public interface Source {
  /** Whether the input ends by itself. */
  boolean isBounded();

  /**
   * Called in the coordinator.
   *
   * @param restored what {@link SplitEnumerator#snapshot} returned; null at a fresh start
   */
  SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored) throws IOException;

  /** Called once in each subtask, on its thread. */
  SourceReader createReader(SubtaskContext context) throws IOException;
}
