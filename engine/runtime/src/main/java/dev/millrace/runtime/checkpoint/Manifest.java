package dev.millrace.runtime.checkpoint;

import java.util.List;

/**
 * Describes one checkpoint or savepoint.
 *
 * @param id with the lineage, it tells a snapshot and its copies from all others
 * @param time when it was taken, in epoch milliseconds
 * @param finished whether it is the last of a job whose input has ended; that holds no keyed state
 * @param pending the output to publish before anything else, if the log does not say it has been
 */
public record Manifest(
    String lineage,
    long id,
    long time,
    int parallelism,
    int maxParallelism,
    boolean finished,
    List<StoredState> states,
    List<Piece> pending) {
  /** One that is taken now. */
  public Manifest(
      String lineage,
      long id,
      int parallelism,
      int maxParallelism,
      boolean finished,
      List<StoredState> states,
      List<Piece> pending) {
    this(
        lineage,
        id,
        System.currentTimeMillis(),
        parallelism,
        maxParallelism,
        finished,
        states,
        pending);
  }

  public Manifest withoutPending() {
    return new Manifest(
        lineage, id, time, parallelism, maxParallelism, finished, states, List.of());
  }
}
