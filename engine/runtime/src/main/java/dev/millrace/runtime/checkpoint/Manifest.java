package dev.millrace.runtime.checkpoint;

import java.util.List;

/**
 * Describes one checkpoint or savepoint.
 *
 * @param id with the lineage, it tells a snapshot and its copies from all others
 * @param finished whether it is the last of a job whose input has ended; that holds no keyed state
 * @param pending the output to publish before anything else, if the log does not say it has been
 */
public record Manifest(
    String lineage,
    long id,
    int parallelism,
    int maxParallelism,
    boolean finished,
    List<StoredState> states,
    List<Piece> pending) {
  public Manifest withoutPending() {
    return new Manifest(lineage, id, parallelism, maxParallelism, finished, states, List.of());
  }
}
