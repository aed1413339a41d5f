package dev.millrace.runtime.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's answer to {@code GET /v1/status}.
 *
 * @param api the worker's {@link ControlApi#VERSION}
 * @param problem why the worker is {@code REFUSED}, {@code RECOVERING} or {@code FAILED}; or that a
 *     {@code RUNNING} job completes no checkpoints
 * @param assignment the number of the assignment that {@code state} is about
 * @param job null while the log has not been read or cannot be; {@code problem} then says why
 * @param preparation null unless it has been asked to prepare
 * @param chores the savepoints and restores that this process was last asked for
 */
public record WorkerStatus(
    int api,
    String revision,
    int index,
    State state,
    @Nullable String problem,
    long assignment,
    @Nullable JobView job,
    @Nullable Preparation preparation,
    List<Chore> chores) {

  /** Worker 0 speaks for its revision. The others only go from STARTING to STANDBY or REFUSED. */
  public enum State {
    /** The program is being planned. */
    STARTING,
    /** The program is invalid, or is assigned and would lose state that is not named. */
    REFUSED,
    /** Planned, and not coordinating. */
    STANDBY,
    /** Assigned, and waiting for workers or restoring. */
    DEPLOYING,
    RUNNING,
    /** Taking the savepoint of a handover. */
    STOPPING,
    /** Failed, and trying again with back-off, until a checkpoint completes. */
    RECOVERING,
    /** Trying again cannot help, as with a damaged checkpoint. */
    FAILED,
    FINISHED
  }
}
