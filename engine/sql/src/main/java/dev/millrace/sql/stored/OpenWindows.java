package dev.millrace.sql.stored;

import dev.millrace.runtime.state.Slices;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Windowing;
import dev.millrace.sql.window.WindowClock;
import java.time.ZoneId;
import java.util.function.Consumer;

/**
 * Tells which windows are still open, for rows that already carry their window's end. State for
 * them lies in slices that are named by that end. One thread uses an instance.
 */
public final class OpenWindows {
  private final WindowClock clock;

  public OpenWindows(Windowing windowing, ZoneId zone) {
    clock = new WindowClock(windowing, zone);
  }

  public boolean isClosed(long end, long watermark) {
    return end != Slices.NONE && end <= clock.closedThrough(watermark);
  }

  /** Once a row has waited for its window, window_time is its only event time. */
  public static Column afterWaiting(Column column) {
    return column.window() == null && column.time() == TimeKind.EVENT ? column.plain() : column;
  }

  /** Visits the table of each slice. */
  public static <T> void forEach(Slices<T> slices, Consumer<T> action) {
    for (long end = slices.ceiling(Long.MIN_VALUE);
        end != Slices.NONE;
        end = slices.ceiling(end + 1)) {
      action.accept(slices.getOrCreate(end));
    }
  }
}
