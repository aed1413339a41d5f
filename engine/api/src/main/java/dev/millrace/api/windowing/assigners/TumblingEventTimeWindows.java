package dev.millrace.api.windowing.assigners;

import java.time.Duration;

/** Windows of event time that follow each other. */
public final class TumblingEventTimeWindows extends FixedWindows {
  private TumblingEventTimeWindows(Duration size, Duration offset) {
    super(size, size, offset, true);
  }

  public static TumblingEventTimeWindows of(Duration size) {
    return of(size, Duration.ZERO);
  }

  public static TumblingEventTimeWindows of(Duration size, Duration offset) {
    return new TumblingEventTimeWindows(size, offset);
  }
}
