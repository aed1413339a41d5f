package dev.millrace.runtime.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a worker how its revision is to run next.
 *
 * @param parallelism 0 to stop preparing
 * @param discardState the ids of state that the user agrees to lose
 * @param restore where the job will start, if not at its newest snapshot
 */
public record PrepareRequest(
    int parallelism, List<String> discardState, @Nullable RestoreRequest restore) {
  public static final PrepareRequest NONE = new PrepareRequest(0, List.of(), null);

  public PrepareRequest {
    discardState = List.copyOf(discardState);
    if (parallelism < 0) {
      throw new IllegalArgumentException("The parallelism is negative");
    }
  }
}
