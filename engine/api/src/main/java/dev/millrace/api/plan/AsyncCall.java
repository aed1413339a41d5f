package dev.millrace.api.plan;

import dev.millrace.api.functions.async.AsyncFunction;
import dev.millrace.api.functions.async.AsyncRetryStrategy;
import org.jspecify.annotations.Nullable;

/** Starts a request for each record. A time-out of zero or less means none. */
public record AsyncCall(
    AsyncFunction<?, ?> function,
    boolean ordered,
    long timeoutMillis,
    int capacity,
    @Nullable AsyncRetryStrategy<?> retry)
    implements Operation {
  @Override
  public String name() {
    return "Async Wait";
  }

  @Override
  public Object identity() {
    return function;
  }
}
