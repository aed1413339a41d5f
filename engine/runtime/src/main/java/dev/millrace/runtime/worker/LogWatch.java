package dev.millrace.runtime.worker;

import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Looks at the job log: often while the job is changing hands, since that wait is part of the
 * pause, and otherwise seldom, since a bucket charges for each look.
 */
final class LogWatch {
  private static final long BRISK_MILLIS = 5;
  private static final long IDLE_MILLIS = 250;
  private static final long HURRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final JobLog log;
  private final Semaphore nudges = new Semaphore(0);
  private long seen;
  private long hurryUntil = System.nanoTime();

  LogWatch(JobLog log) {
    this.log = log;
  }

  LogEntry tail() throws IOException {
    LogEntry tail = log.tail();
    JobState.Placement placement = tail.state().placement();
    if (tail.number() != seen && (placement.ending() || !placement.confirmed())) {
      hurry();
    }
    seen = tail.number();
    return tail;
  }

  /** The number of the entry that was read last. */
  long seen() {
    return seen;
  }

  void hurry() {
    hurryUntil = System.nanoTime() + HURRY_NANOS;
  }

  /** Ends the current pause, from any thread, because this process has written to the log. */
  void nudge() {
    nudges.release();
  }

  /** Waits until the next look is due. */
  void pause() throws InterruptedException {
    boolean hurried = System.nanoTime() - hurryUntil < 0;
    if (nudges.tryAcquire(hurried ? BRISK_MILLIS : IDLE_MILLIS, TimeUnit.MILLISECONDS)) {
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
