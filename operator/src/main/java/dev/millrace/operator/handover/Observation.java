package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a decision depends on.
 *
 * @param status as last written; it must have been read before the workers were asked
 * @param savepoints the names of those that Savepoint resources wait for
 * @param mask takes passwords out of a text that came from a worker or from Kubernetes
 * @param obstacle why pods could not be created just now
 */
public record Observation(
    Goal goal,
    JobStatus status,
    List<Group> groups,
    List<String> savepoints,
    Instant now,
    UnaryOperator<String> mask,
    @Nullable Obstacle obstacle) {

  /**
   * @param revision whose pods they are
   */
  public record Obstacle(String revision, Kind kind, String message) {
    public enum Kind {
      REJECTED,
      /** The administrator's limits forbid these pods. */
      NOT_ALLOWED,
      /** The claim or the namespace is missing or going. */
      STORAGE_GONE
    }
  }

  public Observation with(Obstacle met) {
    return new Observation(goal, status, groups, savepoints, now, mask, met);
  }
}
