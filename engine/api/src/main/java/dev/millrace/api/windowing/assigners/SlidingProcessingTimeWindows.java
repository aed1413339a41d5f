package dev.millrace.api.windowing.assigners;

import java.time.Duration;

/** Windows of processing time that may overlap. */
public final class SlidingProcessingTimeWindows extends FixedWindows {
  private SlidingProcessingTimeWindows(Duration size, Duration slide, Duration offset) {
    super(size, slide, offset, false);
  }

  public static SlidingProcessingTimeWindows of(Duration size, Duration slide) {
    return of(size, slide, Duration.ZERO);
  }

  public static SlidingProcessingTimeWindows of(Duration size, Duration slide, Duration offset) {
    return new SlidingProcessingTimeWindows(size, slide, offset);
  }
}
