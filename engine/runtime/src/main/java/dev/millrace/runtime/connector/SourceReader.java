package dev.millrace.runtime.connector;

import java.io.IOException;
import java.util.List;

/** Opens splits for one subtask, and holds what their readers share. */
@FunctionalInterface
public interface SourceReader {
  /**
   * Announces splits that are dealt to this subtask, for a source that fetches in the background.
   *
   * @param arrival to be run, on any thread, when {@link SplitReader#nanosUntilReady} has fallen
   */
  default void expect(List<Split> splits, Runnable arrival) {}

  /** To bound open files, the runtime may close a reader and open its position again later. */
  SplitReader open(Split split) throws IOException;

  /** As {@link SplitReader#backlog}, for a split that is not open. */
  default long backlog(Split split) {
    return SplitReader.UNKNOWN_BACKLOG;
  }

  default void close() throws IOException {}
}
