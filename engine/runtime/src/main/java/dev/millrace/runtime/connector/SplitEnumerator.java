package dev.millrace.runtime.connector;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the splits of a source. One thread of the coordinator uses it. */
public interface SplitEnumerator {
  /**
   * Takes the unfinished splits of the restored snapshot, before the first {@link #discover}, and
   * returns those to go on with. It may drop some, or cut them anew for another parallelism.
   */
  default List<Split> resume(List<Split> unfinished) throws IOException {
    return unfinished;
  }

  /** The splits not returned before, by this enumerator or the restored one, in reading order. */
  List<Split> discover() throws IOException;

  /** How often to call {@link #discover} again; null if once is enough. */
  @Nullable Duration discoveryInterval();

  /** Records which splits have been returned. */
  byte[] snapshot();

  /** Hears where the unfinished splits stood in a snapshot that is now complete. Must not block. */
  default void checkpointed(List<Split> unfinished) {}

  default void close() {}
}
