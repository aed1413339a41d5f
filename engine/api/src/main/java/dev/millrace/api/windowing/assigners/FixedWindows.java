package dev.millrace.api.windowing.assigners;

import dev.millrace.api.RefusedException;
import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Windows of one size that start at even steps; they tumble if the step is the size. */
abstract class FixedWindows extends TimeWindows<Object> {
  private final long size;
  private final long slide;
  private final long offset;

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

  @Override
  List<TimeWindow> at(Object element, long time) {
    List<TimeWindow> windows = new ArrayList<>((int) Math.min(1024, size / slide + 1));
    for (long start = TimeWindow.getWindowStartWithOffset(time, offset, slide);
        start > time - size;
        start -= slide) {
      windows.add(new TimeWindow(start, start + size));
    }
    return windows;
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "(" + size + ", " + slide + ", " + offset + ")";
  }
}
