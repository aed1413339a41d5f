package dev.millrace.api.windowing.evictors;

import dev.millrace.api.windowing.windows.Window;
import java.time.Duration;
import java.util.Iterator;

/** Keeps the records that are less than so much older than the newest. */
public final class TimeEvictor<W extends Window> extends OneSidedEvictor<W> {
  private final long millis;

  private TimeEvictor(Duration span, boolean after) {
    super(after);
    this.millis = span.toMillis();
  }

  public static <W extends Window> TimeEvictor<W> of(Duration span) {
    return of(span, false);
  }

  public static <W extends Window> TimeEvictor<W> of(Duration span, boolean afterEvaluating) {
    return new TimeEvictor<>(span, afterEvaluating);
  }

  @Override
  void evict(Iterable<TimestampedValue<Object>> records, int size) {
    long newest = Long.MIN_VALUE;
    for (TimestampedValue<Object> record : records) {
      newest = Math.max(newest, record.getTimestamp());
    }
    for (Iterator<TimestampedValue<Object>> each = records.iterator(); each.hasNext(); ) {
      TimestampedValue<Object> record = each.next();
      if (record.hasTimestamp() && record.getTimestamp() <= newest - millis) {
        each.remove();
      }
    }
  }
}
