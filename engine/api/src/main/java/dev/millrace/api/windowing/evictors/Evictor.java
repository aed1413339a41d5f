package dev.millrace.api.windowing.evictors;

import dev.millrace.api.windowing.windows.Window;
import java.io.Serializable;

/** Removes records from a window, through the iterator, before or after it is evaluated. */
public interface Evictor<T, W extends Window> extends Serializable {
  void evictBefore(
      Iterable<TimestampedValue<T>> records, int size, W window, EvictorContext context);

  void evictAfter(
      Iterable<TimestampedValue<T>> records, int size, W window, EvictorContext context);

  interface EvictorContext {
    long getCurrentProcessingTime();

    long getCurrentWatermark();
  }
}
