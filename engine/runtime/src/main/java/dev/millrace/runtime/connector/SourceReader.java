package dev.millrace.runtime.connector;

import java.io.IOException;

/** Opens splits for one subtask, and holds what their readers share. */
@FunctionalInterface
public interface SourceReader {
  /** To bound open files, the runtime may close a reader and open its position again later. */
  SplitReader open(Split split) throws IOException;

  /** As {@link SplitReader#backlog}, for a split that is not open. */
  default long backlog(Split split) {
    return SplitReader.UNKNOWN_BACKLOG;
  }

  default void close() throws IOException {}
}
