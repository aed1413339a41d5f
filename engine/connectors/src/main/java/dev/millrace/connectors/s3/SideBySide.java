package dev.millrace.connectors.s3;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Makes many requests at once, since each spends its time waiting. */
final class SideBySide {
  private static final int MOST_AT_ONCE = 16;

  @FunctionalInterface
  interface Work<T, R> {
    R apply(T item) throws IOException;
  }

  private SideBySide() {}

  /** The first failure stops the rest. */
  static <T, R> List<R> map(List<T> items, Work<T, R> work) throws IOException {
    if (items.size() <= 1) {
      return items.isEmpty() ? List.of() : List.of(work.apply(items.get(0)));
    }
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(items.size(), MOST_AT_ONCE));
    try {
      List<R> results = new ArrayList<>();
      for (Future<R> result :
          items.stream().map(item -> threads.submit(() -> work.apply(item))).toList()) {
        results.add(result.get());
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }
}
