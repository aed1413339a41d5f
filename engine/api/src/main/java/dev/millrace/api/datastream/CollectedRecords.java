package dev.millrace.api.datastream;

import dev.millrace.api.MillraceException;
import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.api.util.CloseableIterator;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs a job on another thread, and gives its records as they come. Closing it ends the job. */
final class CollectedRecords<T> implements CloseableIterator<T> {
  private static final int MAX_BATCHES = 64;

  private final Deque<List<@Nullable Object>> batches = new ArrayDeque<>();
  private Iterator<@Nullable Object> current = Collections.emptyIterator();
  private @Nullable Thread job;
  private @Nullable Throwable failure;
  private boolean ended;

  void start(Pipeline pipeline) {
    JobRunner runner = JobRunner.current();
    Thread thread =
        new Thread(
            () -> {
              try {
                runner.run(pipeline);
                end(null);
              } catch (Throwable thrown) {
                end(thrown);
              }
            },
            "collect");
    thread.setDaemon(true);
    thread.start();
    job = thread;
  }

  synchronized void receive(List<@Nullable Object> batch) {
    while (!ended && batches.size() >= MAX_BATCHES) {
      await();
    }
    if (!ended) {
      batches.add(batch);
      notifyAll();
    }
  }

  @Override
  public boolean hasNext() {
    if (!current.hasNext()) {
      current = take().iterator();
    }
    return current.hasNext();
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // Null only if the stream itself holds nulls.
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return (T) current.next();
  }

  @Override
  public void close() throws InterruptedException {
    end(null);
    if (job != null) {
      job.interrupt();
      job.join();
    }
  }

  private synchronized List<@Nullable Object> take() {
    while (batches.isEmpty() && !ended) {
      await();
    }
    if (!batches.isEmpty()) {
      notifyAll();
      return batches.remove();
    }
    if (failure != null) {
      throw failure instanceof MillraceException known
          ? known
          : new MillraceException("The job failed: " + failure, failure);
    }
    return Collections.emptyList();
  }

  private synchronized void end(@Nullable Throwable thrown) {
    if (!ended) {
      ended = true;
      failure = thrown;
      notifyAll();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private synchronized void await() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while collecting records");
    }
  }
}
