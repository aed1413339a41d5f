package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.async.AsyncFunction;
import dev.millrace.api.functions.async.AsyncRetryStrategy;
import dev.millrace.api.plan.AsyncCall;
import java.util.concurrent.TimeUnit;

/**
 * Calls a function that answers later, with many requests under way at once. No result is overtaken
 * by a watermark, and a checkpoint waits for the requests before it.
 */
public final class AsyncDataStream {
  private static final int DEFAULT_CAPACITY = 100;

  private AsyncDataStream() {}

  public static <T, O> SingleOutputStreamOperator<O> orderedWait(
      DataStream<T> input, AsyncFunction<T, O> function, long timeout, TimeUnit unit) {
    return orderedWait(input, function, timeout, unit, DEFAULT_CAPACITY);
  }

  /** Emits results in the order of their records. The capacity is each subtask's. */
  public static <T, O> SingleOutputStreamOperator<O> orderedWait(
      DataStream<T> input,
      AsyncFunction<T, O> function,
      long timeout,
      TimeUnit unit,
      int capacity) {
    return add(input, new AsyncCall(function, true, unit.toMillis(timeout), capacity, null));
  }

  public static <T, O> SingleOutputStreamOperator<O> unorderedWait(
      DataStream<T> input, AsyncFunction<T, O> function, long timeout, TimeUnit unit) {
    return unorderedWait(input, function, timeout, unit, DEFAULT_CAPACITY);
  }

  /** Emits results as they come, between the same watermarks as their records. */
  public static <T, O> SingleOutputStreamOperator<O> unorderedWait(
      DataStream<T> input,
      AsyncFunction<T, O> function,
      long timeout,
      TimeUnit unit,
      int capacity) {
    return add(input, new AsyncCall(function, false, unit.toMillis(timeout), capacity, null));
  }

  public static <T, O> SingleOutputStreamOperator<O> orderedWaitWithRetry(
      DataStream<T> input,
      AsyncFunction<T, O> function,
      long timeout,
      TimeUnit unit,
      AsyncRetryStrategy<O> retry) {
    return orderedWaitWithRetry(input, function, timeout, unit, DEFAULT_CAPACITY, retry);
  }

  public static <T, O> SingleOutputStreamOperator<O> orderedWaitWithRetry(
      DataStream<T> input,
      AsyncFunction<T, O> function,
      long timeout,
      TimeUnit unit,
      int capacity,
      AsyncRetryStrategy<O> retry) {
    return add(input, new AsyncCall(function, true, unit.toMillis(timeout), capacity, retry));
  }

  public static <T, O> SingleOutputStreamOperator<O> unorderedWaitWithRetry(
      DataStream<T> input,
      AsyncFunction<T, O> function,
      long timeout,
      TimeUnit unit,
      AsyncRetryStrategy<O> retry) {
    return unorderedWaitWithRetry(input, function, timeout, unit, DEFAULT_CAPACITY, retry);
  }

  public static <T, O> SingleOutputStreamOperator<O> unorderedWaitWithRetry(
      DataStream<T> input,
      AsyncFunction<T, O> function,
      long timeout,
      TimeUnit unit,
      int capacity,
      AsyncRetryStrategy<O> retry) {
    return add(input, new AsyncCall(function, false, unit.toMillis(timeout), capacity, retry));
  }

  private static <O> SingleOutputStreamOperator<O> add(DataStream<?> input, AsyncCall call) {
    if (call.capacity() < 1) {
      throw new RefusedException(
          "The async capacity is " + call.capacity() + ". Make it at least 1.");
    }
    return input.apply(call, input.resultOf(call.function(), AsyncFunction.class, 0));
  }
}
