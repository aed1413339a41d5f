package dev.millrace.api.windowing.triggers;

import dev.millrace.api.windowing.windows.TimeWindow;
import dev.millrace.api.windowing.windows.Window;

/** Fires when the watermark passes the window's end, and again for each record after that. */
public final class EventTimeTrigger extends Trigger<Object, TimeWindow> {
  private EventTimeTrigger() {}

  public static EventTimeTrigger create() {
    return new EventTimeTrigger();
  }

  @Override
  public TriggerResult onElement(
      Object element, long timestamp, TimeWindow window, TriggerContext context) {
    return isAwaited(window, context) ? TriggerResult.CONTINUE : TriggerResult.FIRE;
  }

  @Override
  public TriggerResult onEventTime(long time, TimeWindow window, TriggerContext context) {
    return time == window.maxTimestamp() ? TriggerResult.FIRE : TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onProcessingTime(long time, TimeWindow window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public void clear(TimeWindow window, TriggerContext context) {
    context.deleteEventTimeTimer(window.maxTimestamp());
  }

  @Override
  public boolean canMerge() {
    return true;
  }

  @Override
  public void onMerge(TimeWindow window, OnMergeContext context) {
    isAwaited(window, context);
  }

  /** Sets a timer for the window's end, unless that has passed. */
  static boolean isAwaited(Window window, TriggerContext context) {
    boolean ahead = window.maxTimestamp() > context.getCurrentWatermark();
    if (ahead) {
      context.registerEventTimeTimer(window.maxTimestamp());
    }
    return ahead;
  }
}
