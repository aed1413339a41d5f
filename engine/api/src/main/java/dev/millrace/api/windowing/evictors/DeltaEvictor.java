package dev.millrace.api.windowing.evictors;

import dev.millrace.api.functions.windowing.DeltaFunction;
import dev.millrace.api.windowing.windows.Window;
import java.util.Iterator;

/** Keeps the records that are less than a threshold away from the last. */
public final class DeltaEvictor<T, W extends Window> implements Evictor<T, W> {
  private final double threshold;
  private final DeltaFunction<T> distance;
  private final boolean after;

  private DeltaEvictor(double threshold, DeltaFunction<T> distance, boolean after) {
    this.threshold = threshold;
    this.distance = distance;
    this.after = after;
  }

  public static <T, W extends Window> DeltaEvictor<T, W> of(
      double threshold, DeltaFunction<T> distance) {
    return of(threshold, distance, false);
  }

  public static <T, W extends Window> DeltaEvictor<T, W> of(
      double threshold, DeltaFunction<T> distance, boolean afterEvaluating) {
    return new DeltaEvictor<>(threshold, distance, afterEvaluating);
  }

  @Override
  public void evictBefore(
      Iterable<TimestampedValue<T>> records, int size, W window, EvictorContext context) {
    if (!after) {
      evict(records);
    }
  }

  @Override
  public void evictAfter(
      Iterable<TimestampedValue<T>> records, int size, W window, EvictorContext context) {
    if (after) {
      evict(records);
    }
  }

  private void evict(Iterable<TimestampedValue<T>> records) {
    TimestampedValue<T> last = null;
    for (TimestampedValue<T> record : records) {
      last = record;
    }
    for (Iterator<TimestampedValue<T>> each = records.iterator();
        last != null && each.hasNext(); ) {
      if (distance.getDelta(each.next().getValue(), last.getValue()) >= threshold) {
        each.remove();
      }
    }
  }
}
