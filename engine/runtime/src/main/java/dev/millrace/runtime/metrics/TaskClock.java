package dev.millrace.runtime.metrics;

import org.jspecify.annotations.Nullable;

/**
 * Splits the time of a task's thread between its operators, waiting for input and waiting for room.
 * Exactly one stopwatch runs at any moment.
 */
public final class TaskClock {
  private static final long ORIGIN = System.nanoTime();
  private static final ThreadLocal<@Nullable TaskClock> OF_THREAD = new ThreadLocal<>();

  /** Waits at most so long for something to do. */
  public interface Poll<T> {
    @Nullable T poll(long waitNanos) throws InterruptedException;
  }

  /** Blocks until something has changed. */
  public interface Wait {
    void await() throws InterruptedException;
  }

  final Stopwatch idle = new Stopwatch();
  final Stopwatch backPressured = new Stopwatch();
  private final Stopwatch unaccounted = new Stopwatch();
  private Stopwatch running = unaccounted;

  public TaskClock() {
    running.start(now());
  }

  /** Counts the wait as back-pressure on the calling task. */
  public static void awaitRoom(Wait wait) throws InterruptedException {
    TaskClock clock = OF_THREAD.get();
    if (clock == null) {
      wait.await();
      return;
    }
    Stopwatch before = clock.switchTo(clock.backPressured);
    wait.await();
    clock.switchTo(before);
  }

  /** Called on the task's thread. Time that no other operator claims goes to the first. */
  public void start(Stopwatch first) {
    OF_THREAD.set(this);
    switchTo(first);
  }

  public void stop() {
    OF_THREAD.remove();
    switchTo(unaccounted);
  }

  /** Returns the stopwatch that ran until now. */
  public Stopwatch switchTo(Stopwatch next) {
    Stopwatch before = running;
    if (next != before) {
      long now = now();
      before.stop(now);
      next.start(now);
      running = next;
    }
    return before;
  }

  /** Polls, and counts the wait as idle time. */
  public <T> @Nullable T awaitInput(long waitNanos, Poll<T> input) throws InterruptedException {
    Stopwatch before = switchTo(waitNanos > 0 ? idle : running);
    T item = input.poll(waitNanos);
    switchTo(before);
    return item;
  }

  static long now() {
    return System.nanoTime() - ORIGIN;
  }
}
