package dev.millrace.api.windowing.assigners;

import java.time.Duration;

/** Windows of processing time that follow each other. */
public final class TumblingProcessingTimeWindows extends FixedWindows {
  private TumblingProcessingTimeWindows(Duration size, Duration offset) {
    super(size, size, offset, false);
  }

  public static TumblingProcessingTimeWindows of(Duration size) {
    return of(size, Duration.ZERO);
  }

  public static TumblingProcessingTimeWindows of(Duration size, Duration offset) {
    return new TumblingProcessingTimeWindows(size, offset);
  }
}
