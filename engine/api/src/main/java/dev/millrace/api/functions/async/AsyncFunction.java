package dev.millrace.api.functions.async;

import dev.millrace.api.functions.Function;
import java.util.concurrent.TimeoutException;

/** Starts a request for each record, and completes its future from any thread. */
@FunctionalInterface
public interface AsyncFunction<T, O> extends Function {
  void asyncInvoke(T input, ResultFuture<O> result) throws Exception;

  /** Called if the future is not complete in time. By default the job fails. */
  default void timeout(T input, ResultFuture<O> result) throws Exception {
    result.completeExceptionally(
        new TimeoutException("The async function did not answer in time."));
  }
}
