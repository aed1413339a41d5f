package dev.millrace.runtime.connector;

import dev.millrace.runtime.storage.Storage;
import java.io.IOException;

/** Publishes the pieces of one sink and subtask, one at a time and in order. */
@FunctionalInterface
public interface Publisher {
  /**
   * What a publisher may use.
   *
   * @param restartsOnFailure see {@link SubtaskContext#restartsOnFailure}
   */
  record Context(Storage storage, boolean restartsOnFailure) {}

  /** Has the contract of {@link Sink#publish}. It is interrupted when the claim ends. */
  void publish(byte[] piece) throws IOException;

  /** Called when the claim ends. */
  default void close() {}
}
