package dev.millrace.connectors.kafka.sink;

import dev.millrace.connectors.staging.Segment;
import dev.millrace.runtime.checkpoint.OutputFiles;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Notes in the job's storage for which segment a commit was last tried. Kafka forgets a marker
 * after a week by default, and only these notes then tell output that never left from output that
 * may have.
 */
final class CommitNotes {
  private final Storage storage;
  private @Nullable String last;

  CommitNotes(Storage storage) {
    this.storage = storage;
  }

  void beforeCommit(Segment segment) throws IOException {
    String path = OutputFiles.path(segment.claim(), stem(segment) + segment.sequence());
    if (!path.equals(last)) {
      storage.createIfAbsent(path, out -> {});
      if (last != null) {
        storage.delete(last);
      }
      last = path;
    }
  }

  /** The highest sequence of the segment's stream and claim for which a commit was tried, or 0. */
  long lastTried(Segment segment) throws IOException {
    return OutputFiles.endings(storage, segment.claim(), stem(segment)).stream()
        .mapToLong(Long::parseLong)
        .max()
        .orElse(0);
  }

  private static String stem(Segment segment) {
    return segment.stream() + "-commit";
  }
}
