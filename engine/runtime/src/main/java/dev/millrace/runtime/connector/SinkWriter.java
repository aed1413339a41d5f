package dev.millrace.runtime.connector;

import dev.millrace.runtime.dataflow.Batch;
import java.io.IOException;
import java.util.List;

/** Writes one subtask's records, on its thread. */
public interface SinkWriter {
  void write(Batch batch) throws IOException;

  /**
   * Called at each barrier, and the job always ends with one. Makes all records so far durable, and
   * returns the pieces to give to {@link Sink#publish}, in order.
   */
  default List<byte[]> stage() throws IOException {
    return List.of();
  }

  /** Called in place of {@link #stage} at a barrier after which nothing more is written. */
  default List<byte[]> stageLast() throws IOException {
    return stage();
  }

  /** Drops what was written since the last barrier, and nothing that was staged. */
  default void close() throws IOException {}
}
