package dev.millrace.runtime.control;

import java.util.List;
import java.util.Objects;

/**
 * Asks for a new {@link Assignment}. It takes effect only while {@code expected} is still the
 * number of the current one, so repeating a request, or sending a stale one, does no harm.
 *
 * @param onlyIfUnconfirmed refuse once the current assignment has logged a checkpoint; for rollback
 * @param discardState the ids of state that the user agrees to lose
 */
public record AssignRequest(
    long expected,
    String revision,
    int parallelism,
    String reason,
    long cause,
    boolean onlyIfUnconfirmed,
    List<String> discardState) {
  public AssignRequest {
    Objects.requireNonNull(revision);
    Objects.requireNonNull(reason);
    discardState = List.copyOf(discardState);
    if (parallelism < 0) {
      throw new IllegalArgumentException("The parallelism is negative");
    }
  }

  /** A request that loses no state. */
  public AssignRequest(
      long expected,
      String revision,
      int parallelism,
      String reason,
      long cause,
      boolean onlyIfUnconfirmed) {
    this(expected, revision, parallelism, reason, cause, onlyIfUnconfirmed, List.of());
  }
}
