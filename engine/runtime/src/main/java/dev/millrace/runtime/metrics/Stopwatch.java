package dev.millrace.runtime.metrics;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Adds up spans of time. One thread runs it without locks; others read it, also in mid-span. */
public final class Stopwatch {
  /** Twice the total; or while it runs, one more than twice the total less the span's start. */
  private final AtomicLong word = new AtomicLong();

  private long shown;

  void start(long now) {
    word.setRelease(((word.getPlain() >> 1) - now) << 1 | 1);
  }

  void stop(long now) {
    word.setRelease(((word.getPlain() >> 1) + now) << 1);
  }

  /** Never falls, even if a span turns out to have ended just before it was last read. */
  synchronized long millis() {
    long value = word.getAcquire();
    shown = Math.max(shown, (value >> 1) + ((value & 1) == 1 ? TaskClock.now() : 0));
    return TimeUnit.NANOSECONDS.toMillis(shown);
  }
}
