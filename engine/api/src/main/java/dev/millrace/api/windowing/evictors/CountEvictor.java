package dev.millrace.api.windowing.evictors;

import dev.millrace.api.windowing.windows.Window;
import java.util.Iterator;

/** Keeps the last so many records. */
public final class CountEvictor<W extends Window> extends OneSidedEvictor<W> {
  private final long kept;

  private CountEvictor(long kept, boolean after) {
    super(after);
    this.kept = kept;
  }

  public static <W extends Window> CountEvictor<W> of(long kept) {
    return of(kept, false);
  }

  public static <W extends Window> CountEvictor<W> of(long kept, boolean afterEvaluating) {
    return new CountEvictor<>(kept, afterEvaluating);
  }

  @Override
  void evict(Iterable<TimestampedValue<Object>> records, int size) {
    Iterator<TimestampedValue<Object>> oldest = records.iterator();
    for (long left = size; left > kept; left--) {
      oldest.next();
      oldest.remove();
    }
  }
}
