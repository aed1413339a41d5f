package dev.millrace.benchmarks.pause;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Runs the job of the pause benchmark. */
interface Engine extends AutoCloseable {
  /** The first call starts the job. It may return before the change has taken effect. */
  void scaleTo(int parallelism) throws IOException, InterruptedException;

  /** What the engine itself gives as its last pause, in milliseconds. */
  default @Nullable Long reportedPause() {
    return null;
  }

  @Override
  void close();
}
