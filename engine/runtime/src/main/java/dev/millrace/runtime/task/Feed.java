package dev.millrace.runtime.task;

import java.io.IOException;

/** What drives a chain: a source, or the channels from other tasks. */
interface Feed {
  enum Result {
    WORKED,
    /** There was nothing to do. */
    DRY,
    /** A barrier has ended processing. */
    STOPPED
  }

  /** Gives the chain the next thing, waiting at most so long for one. */
  Result step(long waitNanos) throws IOException, InterruptedException;

  default void close() throws IOException {}
}
