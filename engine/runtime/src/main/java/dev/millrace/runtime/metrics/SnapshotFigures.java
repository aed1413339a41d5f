package dev.millrace.runtime.metrics;

import dev.millrace.runtime.control.SnapshotInfo;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoints and savepoints of one claim.
 *
 * @param totalMillis from barrier to published output, summed over all of them
 * @param recent the last few, newest first
 * @param pauseMillis how long processing stood still in the handover to this assignment
 */
public record SnapshotFigures(
    long completed, long totalMillis, List<Completed> recent, @Nullable Long pauseMillis) {
  public static final SnapshotFigures NONE = new SnapshotFigures(0, 0, List.of(), null);

  private static final int KEPT = 10;

  /** One snapshot, with the size of all state files that it names. */
  public record Completed(SnapshotInfo snapshot, long millis, long bytes) {}

  public SnapshotFigures plus(Completed newest, @Nullable Long pause) {
    return new SnapshotFigures(
        completed + 1,
        totalMillis + newest.millis,
        Stream.concat(Stream.of(newest), recent.stream()).limit(KEPT).toList(),
        pause);
  }
}
