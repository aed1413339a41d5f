package dev.millrace.api.windowing.assigners;

import dev.millrace.api.RefusedException;
import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Windows of one size that start at even steps; they tumble if the step is the size. */
public abstract class FixedWindows extends TimeWindows<Object> {
  /** The windows of every time from {@code first} through {@code last}. */
  private record Assigned(long first, long last, List<TimeWindow> windows) {}

  private final long size;
  private final long slide;
  private final long offset;
  private transient @Nullable Assigned recent;

  FixedWindows(Duration size, Duration slide, Duration offset, boolean eventTime) {
    super(eventTime);
    this.size = positive(size);
    this.slide = positive(slide);
    this.offset = offset.toMillis();
    if (offset.abs().compareTo(slide) >= 0) {
      throw new RefusedException(
          "A window's offset is " + offset + ". Make it shorter than " + slide + ".");
    }
  }

  /** In milliseconds. */
  public long getSize() {
    return size;
  }

  @Override
  List<TimeWindow> at(Object element, long time) {
    Assigned assigned = recent;
    if (assigned == null || time < assigned.first || time > assigned.last) {
      assigned = assign(time);
      recent = assigned;
    }
    return assigned.windows;
  }

  /** A time's windows stay the same until one starts or ends. */
  private Assigned assign(long time) {
    long lastStart = TimeWindow.getWindowStartWithOffset(time, offset, slide);
    long lastEnd = TimeWindow.getWindowStartWithOffset(time, offset + size, slide);
    List<TimeWindow> windows = new ArrayList<>();
    for (long start = lastStart; start > time - size; start -= slide) {
      windows.add(new TimeWindow(start, start + size));
    }
    return new Assigned(
        Math.max(lastStart, lastEnd),
        Math.min(lastStart, lastEnd) + slide - 1,
        List.copyOf(windows));
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "(" + size + ", " + slide + ", " + offset + ")";
  }
}
