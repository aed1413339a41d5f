package dev.millrace.runtime.control;

import java.util.List;

/**
 * Says which revision may run a job, and at what parallelism.
 *
 * @param number the log entry that made it; a later assignment has a higher number
 * @param parallelism 0 when nothing may run
 * @param reason the caller's word for why, such as "Rescale"
 * @param cause the caller's own mark, such as the generation of a spec; only stored
 * @param discardState the ids of state that the user agrees to lose on the way to it
 */
public record Assignment(
    long number,
    String revision,
    int parallelism,
    String reason,
    long cause,
    List<String> discardState) {
  /** Stands for "the job has no assignment yet" where an assignment's number is expected. */
  public static final long NONE = 0;
}
