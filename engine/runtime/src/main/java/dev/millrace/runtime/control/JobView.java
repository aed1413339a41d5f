package dev.millrace.runtime.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the newest entry of the job log says.
 *
 * @param entry that entry's number, which tells the fresher of two views; 0 for an empty log
 * @param lineage names this history of the job; empty for an empty log
 * @param owner the UID of the resource that owns the storage; null when new or released
 * @param previous the newest confirmed assignment before the current one: where a rollback goes
 * @param confirmed whether the current assignment has logged a checkpoint, or runs nothing
 * @param lastCheckpoint the newest snapshot of either kind, which the next claim restores
 * @param published whether all output that {@code lastCheckpoint} covers has been published
 * @param pauseMillis how long processing stood still before the current assignment ran; known once
 *     it is confirmed, if it began with a savepoint
 * @param restores the keys of the restores that have acted on this storage, oldest first
 * @param takeOvers the nonces with which it has been taken over, oldest first
 */
public record JobView(
    long entry,
    String lineage,
    @Nullable String owner,
    @Nullable Assignment assignment,
    @Nullable Assignment previous,
    boolean confirmed,
    @Nullable SnapshotInfo lastCheckpoint,
    @Nullable SnapshotInfo lastSavepoint,
    boolean published,
    boolean finished,
    @Nullable Long pauseMillis,
    List<String> restores,
    List<String> takeOvers) {

  private static final Duration SLOW_CHECKPOINT = Duration.ofMinutes(5);

  /** Says so if a running job has gone for much longer than its interval without a checkpoint. */
  public @Nullable String overdue(Duration interval, long now) {
    if (!confirmed
        || lastCheckpoint == null
        || now - lastCheckpoint.time() <= interval.plus(SLOW_CHECKPOINT).toMillis()) {
      return null;
    }
    return "No checkpoint has completed since "
        + Instant.ofEpochMilli(lastCheckpoint.time())
        + ". Look for a blocked sink, slow storage or too little memory.";
  }
}
