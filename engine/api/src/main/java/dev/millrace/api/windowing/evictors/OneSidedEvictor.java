package dev.millrace.api.windowing.evictors;

import dev.millrace.api.windowing.windows.Window;

/** An evictor that acts either before or after the window is evaluated. */
abstract class OneSidedEvictor<W extends Window> implements Evictor<Object, W> {
  private final boolean after;

  OneSidedEvictor(boolean after) {
    this.after = after;
  }

  abstract void evict(Iterable<TimestampedValue<Object>> records, int size);

  @Override
  public void evictBefore(
      Iterable<TimestampedValue<Object>> records, int size, W window, EvictorContext context) {
    if (!after) {
      evict(records, size);
    }
  }

  @Override
  public void evictAfter(
      Iterable<TimestampedValue<Object>> records, int size, W window, EvictorContext context) {
    if (after) {
      evict(records, size);
    }
  }
}
