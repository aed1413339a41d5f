package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do next, and the status to write afterwards.
 *
 * @param warning whether the status tells of something that went wrong
 * @param savepoints how each savepoint that is due stands
 */
public record Decision(
    List<Action> actions, JobStatus status, boolean warning, List<Saving> savepoints) {

  /**
   * @param name the savepoint's name in the storage
   * @param saved null until it is complete
   * @param claimName the claim that holds it, if any does
   */
  public record Saving(
      String name,
      JobStatus.@Nullable Snapshot saved,
      @Nullable String claimName,
      boolean failed,
      String message) {}
}
