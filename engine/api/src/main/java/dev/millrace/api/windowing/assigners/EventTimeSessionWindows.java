package dev.millrace.api.windowing.assigners;

import java.time.Duration;

/** Sessions that end after a gap of event time. */
public final class EventTimeSessionWindows extends SessionWindows<Object> {
  private EventTimeSessionWindows(Duration gap) {
    super(always(gap), true);
  }

  public static EventTimeSessionWindows withGap(Duration gap) {
    return new EventTimeSessionWindows(gap);
  }

  public static <T> DynamicEventTimeSessionWindows<T> withDynamicGap(
      SessionWindowTimeGapExtractor<T> gap) {
    return DynamicEventTimeSessionWindows.withDynamicGap(gap);
  }
}
