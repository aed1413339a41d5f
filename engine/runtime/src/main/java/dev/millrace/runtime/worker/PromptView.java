package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.JobView;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the job log for a status call. Storage may wait out an outage for longer than the caller
 * waits, and then nobody would hear the cause.
 */
final class PromptView implements AutoCloseable {
  private static final long WAIT_MILLIS = 2500;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DefaultThreadFactory("status", true));
  private final String silence;

  /** A look that was not waited for. No other begins until it has ended. */
  private volatile @Nullable Future<JobView> overdue;

  private volatile @Nullable IOException lastFailure;

  PromptView(String storage) {
    this.silence = storage + " does not answer. Check that its server runs and can be reached.";
  }

  JobView get(Callable<JobView> reading) throws IOException {
    Future<JobView> earlier = overdue;
    if (earlier != null && !earlier.isDone()) {
      throw cause();
    }
    Future<JobView> look = threads.submit(() -> remember(reading));
    try {
      return look.get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      overdue = look;
      throw cause();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private JobView remember(Callable<JobView> reading) throws Exception {
    try {
      JobView view = reading.call();
      lastFailure = null;
      return view;
    } catch (IOException e) {
      lastFailure = e;
      throw e;
    }
  }

  private IOException cause() {
    IOException known = lastFailure;
    return known != null ? known : new IOException(silence);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
