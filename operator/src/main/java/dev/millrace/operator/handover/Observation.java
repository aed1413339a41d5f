package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a decision depends on.
 *
 * @param status as last written; it must have been read before the workers were asked
 * @param timeout how long each step, and deletion as a whole, may take
 * @param obstacle why pods could not be created just now
 */
public record Observation(
    Goal goal,
    JobStatus status,
    List<Group> groups,
    Instant now,
    Duration timeout,
    @Nullable Obstacle obstacle) {

  /**
   * @param storageGone the claim is missing or is going, perhaps with its namespace
   */
  public record Obstacle(String message, boolean storageGone) {}

  public Observation with(Obstacle met) {
    return new Observation(goal, status, groups, now, timeout, met);
  }
}
