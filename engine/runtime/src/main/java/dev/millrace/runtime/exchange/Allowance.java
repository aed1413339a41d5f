package dev.millrace.runtime.exchange;

import java.util.concurrent.TimeUnit;

/**
 * How many records may be under way at once, so that they are through in about a tenth of a second.
 * A barrier waits behind them, however slow the operator that they are going to.
 */
public final class Allowance {
  private static final long AIM_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final int most;
  private volatile int records;

  /** It starts at an eighth of the most, since nothing is known yet of what lies downstream. */
  public Allowance(int most) {
    this(most / 8, most);
  }

  public Allowance(int first, int most) {
    this.most = most;
    this.records = first;
  }

  public int records() {
    return records;
  }

  /** Learns how long so many records took. Only one thread at a time may tell. */
  public void observe(int count, long nanos) {
    if (nanos > 2 * AIM_NANOS) {
      records = (int) Math.max(1, Math.min(records, count * AIM_NANOS / nanos));
    } else if (nanos < AIM_NANOS / 2 && 2 * count >= records) {
      // A trickle that is quickly through says nothing of a flood, and so raises nothing.
      records = Math.min(most, 2 * records);
    }
  }
}
