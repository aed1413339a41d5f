package dev.millrace.runtime.control;

import org.jspecify.annotations.Nullable;

/**
 * How far a worker has come with a {@link PrepareRequest}.
 *
 * @param problem why it is REFUSED, or why fetching does not get on
 */
public record Preparation(PrepareRequest request, Stage stage, @Nullable String problem) {
  public enum Stage {
    /** Planning, checking or fetching. */
    WORKING,
    /** The program fits the state, and the worker holds its key groups of a recent checkpoint. */
    CAUGHT_UP,
    /** The program would lose state that is not named, or its starting point cannot be used. */
    REFUSED
  }
}
