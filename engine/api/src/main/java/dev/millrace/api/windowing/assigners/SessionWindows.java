package dev.millrace.api.windowing.assigners;

import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.List;

/** Gives each record a window of its own, which merges with those that it overlaps or touches. */
public abstract class SessionWindows<T> extends TimeWindows<T> {
  private final SessionWindowTimeGapExtractor<T> gap;

  SessionWindows(SessionWindowTimeGapExtractor<T> gap, boolean eventTime) {
    super(eventTime);
    this.gap = gap;
  }

  @Override
  List<TimeWindow> at(T element, long time) {
    long millis = gap.extract(element);
    if (millis <= 0) {
      throw new IllegalArgumentException(
          "A session's gap is " + millis + " ms. It must be positive.");
    }
    return List.of(new TimeWindow(time, time + millis));
  }

  @Override
  public String toString() {
    return isEventTime() ? "sessions in event time" : "sessions in processing time";
  }

  static SessionWindowTimeGapExtractor<Object> always(Duration gap) {
    long millis = positive(gap);
    return element -> millis;
  }
}
