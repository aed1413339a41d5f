package dev.millrace.cli.progress;

import dev.millrace.runtime.metrics.JobFigures;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells how a job is getting on, until it is closed. A short job shows and measures nothing. */
public final class Progress implements AutoCloseable {
  /** Gives the job's figures, or null until records flow. */
  public interface Source {
    @Nullable JobFigures figures() throws InterruptedException;
  }

  private static final long QUIET_MILLIS = 2000;
  private static final long REDRAW_MILLIS = 1000;
  private static final long FIRST_LINE_MILLIS = 3000;
  private static final long LINE_MILLIS = 10_000;

  private final Source source;
  private final StatusLine status;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = new Thread(this::report, "progress");

  public Progress(Source source, StatusLine status) {
    this.source = source;
    this.status = status;
    if (!status.equals(StatusLine.NONE)) {
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Removes the line, so that what follows starts on a clean one. */
  @Override
  public void close() throws InterruptedException {
    closed.countDown();
    // It may be waiting for the figures of a job that has just ended.
    thread.interrupt();
    thread.join();
  }

  private void report() {
    try {
      try {
        follow();
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      } finally {
        status.show("");
      }
    } catch (IOException closedError) {
      // Nobody reads standard error any more, which is no reason to stop the job.
    }
  }

  private void follow() throws IOException, InterruptedException {
    if (endsWithin(QUIET_MILLIS)) {
      return;
    }
    boolean terminal = status.open();
    ProgressText text = new ProgressText();
    for (long wait = terminal ? 0 : FIRST_LINE_MILLIS;
        !endsWithin(wait);
        wait = terminal ? REDRAW_MILLIS : LINE_MILLIS) {
      JobFigures figures = source.figures();
      if (figures == null || !figures.coversAllSubtasks()) {
        continue;
      }
      if (terminal) {
        status.show(text.withBar(figures, StandardStream.ERROR.columns() - 1));
      } else {
        status.print("Progress: " + text.plain(figures));
      }
    }
  }

  private boolean endsWithin(long millis) throws InterruptedException {
    return closed.await(millis, TimeUnit.MILLISECONDS);
  }
}
