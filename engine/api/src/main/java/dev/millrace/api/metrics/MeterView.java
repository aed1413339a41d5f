package dev.millrace.api.metrics;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** A meter whose rate is a counter's growth since the last reading that is a time span old. */
public class MeterView implements Meter {
  private static final int DEFAULT_SECONDS = 60;
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  private record Reading(long nanos, long count) {}

  private final Counter counter;
  private final long spanNanos;
  private final Deque<Reading> readings = new ArrayDeque<>();

  public MeterView(int spanSeconds) {
    this(new SimpleCounter(), spanSeconds);
  }

  public MeterView(Counter counter) {
    this(counter, DEFAULT_SECONDS);
  }

  public MeterView(Counter counter, int spanSeconds) {
    this.counter = counter;
    this.spanNanos = Math.max(1, spanSeconds) * SECOND;
    readings.add(new Reading(System.nanoTime(), counter.getCount()));
  }

  @Override
  public void markEvent() {
    counter.inc();
  }

  @Override
  public void markEvent(long events) {
    counter.inc(events);
  }

  @Override
  public long getCount() {
    return counter.getCount();
  }

  @Override
  public synchronized double getRate() {
    Reading now = new Reading(System.nanoTime(), counter.getCount());
    if (now.nanos - readings.getLast().nanos >= SECOND) {
      readings.add(now);
    }
    Reading base = readings.remove();
    while (!readings.isEmpty() && now.nanos - readings.getFirst().nanos >= spanNanos) {
      base = readings.remove();
    }
    readings.addFirst(base);
    return (double) (now.count - base.count) * SECOND / Math.max(SECOND, now.nanos - base.nanos);
  }
}
