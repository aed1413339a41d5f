package dev.millrace.api.functions.async;

import dev.millrace.api.RefusedException;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The built-in ways to retry. Their number of attempts is that of the tries after the first. */
public final class AsyncRetryStrategies {
  private AsyncRetryStrategies() {}

  /** Waits as long before each try. */
  public static final class FixedDelayRetryStrategyBuilder<O>
      extends ExponentialBackoffDelayRetryStrategyBuilder<O> {
    public FixedDelayRetryStrategyBuilder(int maxAttempts, long delayMillis) {
      super(maxAttempts, delayMillis, delayMillis, 1);
    }
  }

  /** Waits longer before each try, up to a limit. */
  public static class ExponentialBackoffDelayRetryStrategyBuilder<O> {
    private final int maxAttempts;
    private final long firstMillis;
    private final long longestMillis;
    private final double factor;
    private @Nullable Predicate<Collection<O>> result;
    private @Nullable Predicate<Throwable> exception;

    public ExponentialBackoffDelayRetryStrategyBuilder(
        int maxAttempts, long firstMillis, long longestMillis, double factor) {
      if (maxAttempts < 1 || firstMillis < 1 || longestMillis < 1 || !(factor > 0)) {
        throw new RefusedException("A retry's attempts, delays and factor must all be positive.");
      }
      this.maxAttempts = maxAttempts;
      this.firstMillis = firstMillis;
      this.longestMillis = longestMillis;
      this.factor = factor;
    }

    public ExponentialBackoffDelayRetryStrategyBuilder<O> ifResult(Predicate<Collection<O>> test) {
      result = test;
      return this;
    }

    public ExponentialBackoffDelayRetryStrategyBuilder<O> ifException(Predicate<Throwable> test) {
      exception = test;
      return this;
    }

    public AsyncRetryStrategy<O> build() {
      return new Backoff<>(maxAttempts, firstMillis, longestMillis, factor, result, exception);
    }
  }

  private record Backoff<O>(
      int maxAttempts,
      long firstMillis,
      long longestMillis,
      double factor,
      @Nullable Predicate<Collection<O>> result,
      @Nullable Predicate<Throwable> exception)
      implements AsyncRetryStrategy<O>, AsyncRetryPredicate<O> {
    @Override
    public boolean canRetry(int attempts) {
      return attempts <= maxAttempts;
    }

    @Override
    public long getBackoffTimeMillis(int attempts) {
      return (long) Math.min((double) longestMillis, firstMillis * Math.pow(factor, attempts - 1));
    }

    @Override
    public AsyncRetryPredicate<O> getRetryPredicate() {
      return this;
    }

    @Override
    public Optional<Predicate<Collection<O>>> resultPredicate() {
      return Optional.ofNullable(result);
    }

    @Override
    public Optional<Predicate<Throwable>> exceptionPredicate() {
      return Optional.ofNullable(exception);
    }
  }
}
