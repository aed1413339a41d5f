package dev.millrace.api.windowing.assigners;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.api.windowing.triggers.EventTimeTrigger;
import dev.millrace.api.windowing.triggers.ProcessingTimeTrigger;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** What the built-in assigners by time share: their clock and their default trigger. */
abstract class TimeWindows<T> extends WindowAssigner<T, TimeWindow> {
  private final boolean eventTime;

  TimeWindows(boolean eventTime) {
    this.eventTime = eventTime;
  }

  abstract List<TimeWindow> at(T element, long time);

  @Override
  public Collection<TimeWindow> assignWindows(
      T element, long timestamp, WindowAssignerContext context) {
    if (eventTime && timestamp == Long.MIN_VALUE) {
      throw new MillraceException(
          "A record reached an event-time window without a timestamp. Call assignTimestampsAndWatermarks first.");
    }
    return at(element, eventTime ? timestamp : context.getCurrentProcessingTime());
  }

  @Override
  @SuppressWarnings("unchecked")
  public Trigger<T, TimeWindow> getDefaultTrigger() {
    return (Trigger<T, TimeWindow>)
        (eventTime ? EventTimeTrigger.create() : ProcessingTimeTrigger.create());
  }

  @Override
  public boolean isEventTime() {
    return eventTime;
  }

  static long positive(Duration length) {
    if (length.toMillis() <= 0) {
      throw new RefusedException(
          "A window's size, slide or gap is " + length + ". Make it at least a millisecond.");
    }
    return length.toMillis();
  }
}
