package dev.millrace.runtime.worker;

import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Looks at the job log: often while the job is changing hands, since that wait is part of the
 * pause, and otherwise seldom, since a bucket charges for each look. While the running coordinator
 * nudges it, seldom is enough.
 */
final class LogWatch {
  private static final long BRISK_MILLIS = 5;
  private static final long IDLE_MILLIS = 250;
  private static final long HURRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Listing is dear in a bucket, so the looks in between only ask for the next entry. */
  private static final long LISTING_NANOS = TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS);

  private final JobLog log;
  private final BooleanSupplier isNudged;
  private final Semaphore nudges = new Semaphore(0);
  private LogEntry last = LogEntry.START;
  private long listedAt = System.nanoTime() - LISTING_NANOS;
  private long lookMillis;
  private long hurryUntil = System.nanoTime();

  LogWatch(JobLog log, BooleanSupplier isNudged) {
    this.isNudged = isNudged;
    this.log = log;
  }

  LogEntry tail() throws IOException {
    long began = System.nanoTime();
    boolean lists = began - listedAt >= LISTING_NANOS;
    LogEntry tail = lists ? log.tail() : log.tailAfter(last);
    listedAt = lists ? began : listedAt;
    lookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    JobState.Placement placement = tail.state().placement();
    if (tail.number() != last.number() && (placement.ending() || !placement.confirmed())) {
      hurry();
    }
    last = tail;
    return tail;
  }

  /** Has the next look list the log, since what was seen last has proved stale. */
  void forget() {
    listedAt = System.nanoTime() - LISTING_NANOS;
  }

  /** The number of the entry that was read last. */
  long seen() {
    return last.number();
  }

  void hurry() {
    hurryUntil = System.nanoTime() + HURRY_NANOS;
  }

  /** Ends the current pause, from any thread, because the log has been written to. */
  void nudge() {
    nudges.release();
  }

  /** Waits until the next look is due. */
  void pause() throws InterruptedException {
    // A coordinator that is still ending writes the next entry itself.
    boolean told = last.state().placement().ending() && isNudged.getAsBoolean();
    boolean hurried = !told && System.nanoTime() - hurryUntil < 0;
    // Slow looks mean a busy storage, which more of them would only slow further.
    long brisk = Math.min(IDLE_MILLIS / 10, Math.max(BRISK_MILLIS, 2 * lookMillis));
    pause(hurried ? brisk : IDLE_MILLIS);
  }

  /** Waits for a nudge, or as long as when nothing is about to change. */
  void pauseIdly() throws InterruptedException {
    pause(IDLE_MILLIS);
  }

  private void pause(long millis) throws InterruptedException {
    if (nudges.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
      nudges.drainPermits();
    }
  }

  /** Returns false if the log was not as wanted, or unreadable, for the whole time. */
  boolean await(Predicate<LogEntry> wanted, long millis) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    try {

      while (System.nanoTime() - deadline < 0) {
        pause();
        if (wanted.test(tail())) {
          return true;
        }
      }
    } catch (IOException | RuntimeException unreadable) {
      TimeUnit.NANOSECONDS.sleep(deadline - System.nanoTime());
    }
    return false;
  }
}
