package dev.millrace.api.functions.async;

import java.util.Collection;

/** Takes the answer to one request. Only the first completion counts. */
public interface ResultFuture<O> {
  void complete(Collection<O> results);

  void completeExceptionally(Throwable error);
}
