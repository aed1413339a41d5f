package dev.millrace.api.metrics;

import java.util.concurrent.atomic.LongAdder;

/** A counter that any thread may use. */
public class SimpleCounter implements Counter {
  private final LongAdder count = new LongAdder();

  @Override
  public void inc(long amount) {
    count.add(amount);
  }

  @Override
  public long getCount() {
    return count.sum();
  }
}
