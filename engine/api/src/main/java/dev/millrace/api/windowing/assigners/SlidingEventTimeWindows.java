package dev.millrace.api.windowing.assigners;

import java.time.Duration;

/** Windows of event time that may overlap. */
public final class SlidingEventTimeWindows extends FixedWindows {
  private SlidingEventTimeWindows(Duration size, Duration slide, Duration offset) {
    super(size, slide, offset, true);
  }

  public static SlidingEventTimeWindows of(Duration size, Duration slide) {
    return of(size, slide, Duration.ZERO);
  }

  public static SlidingEventTimeWindows of(Duration size, Duration slide, Duration offset) {
    return new SlidingEventTimeWindows(size, slide, offset);
  }
}
