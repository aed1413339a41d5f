package dev.millrace.api.functions.async;

import java.io.Serializable;

/** When a request is made again. Attempts count from 1. The time-out covers all of them. */
public interface AsyncRetryStrategy<O> extends Serializable {
  boolean canRetry(int attempts);

  long getBackoffTimeMillis(int attempts);

  AsyncRetryPredicate<O> getRetryPredicate();
}
