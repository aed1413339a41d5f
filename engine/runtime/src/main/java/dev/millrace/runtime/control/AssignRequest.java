package dev.millrace.runtime.control;

import java.util.Objects;

/**
 * Asks for a new {@link Assignment}. It takes effect only while {@code expected} is still the
 * number of the current one, so repeating a request, or sending a stale one, does no harm.
 *
 * @param onlyIfUnconfirmed refuse once the current assignment has logged a checkpoint; for rollback
 */
public record AssignRequest(
    long expected,
    String revision,
    int parallelism,
    String reason,
    long cause,
    boolean onlyIfUnconfirmed) {
  public AssignRequest {
    Objects.requireNonNull(revision);
    Objects.requireNonNull(reason);
    if (parallelism < 0) {
      throw new IllegalArgumentException("The parallelism is negative");
    }
  }
}
