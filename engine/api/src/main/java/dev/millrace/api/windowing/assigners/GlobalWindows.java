package dev.millrace.api.windowing.assigners;

import dev.millrace.api.windowing.triggers.CountTrigger;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.triggers.TriggerResult;
import dev.millrace.api.windowing.windows.GlobalWindow;
import java.util.Collection;
import java.util.List;

/** Puts all of a key's records in one window, which fires only by a trigger that the user sets. */
public final class GlobalWindows extends WindowAssigner<Object, GlobalWindow> {
  private final boolean firesAtEnd;

  private GlobalWindows(boolean firesAtEnd) {
    this.firesAtEnd = firesAtEnd;
  }

  public static GlobalWindows create() {
    return new GlobalWindows(false);
  }

  /** The window fires once, when the input has ended. */
  public static GlobalWindows createWithEndOfStreamTrigger() {
    return new GlobalWindows(true);
  }

  @Override
  public Collection<GlobalWindow> assignWindows(
      Object element, long timestamp, WindowAssignerContext context) {
    return List.of(GlobalWindow.get());
  }

  @Override
  public Trigger<Object, GlobalWindow> getDefaultTrigger() {
    return firesAtEnd ? new AtEnd() : CountTrigger.of(Long.MAX_VALUE);
  }

  @Override
  public boolean isEventTime() {
    return false;
  }

  @Override
  public String toString() {
    return "GlobalWindows";
  }

  private static final class AtEnd extends Trigger<Object, GlobalWindow> {
    @Override
    public TriggerResult onElement(
        Object element, long timestamp, GlobalWindow window, TriggerContext context) {
      context.registerEventTimeTimer(window.maxTimestamp());
      return TriggerResult.CONTINUE;
    }

    @Override
    public TriggerResult onEventTime(long time, GlobalWindow window, TriggerContext context) {
      return TriggerResult.FIRE_AND_PURGE;
    }

    @Override
    public TriggerResult onProcessingTime(long time, GlobalWindow window, TriggerContext context) {
      return TriggerResult.CONTINUE;
    }

    @Override
    public void clear(GlobalWindow window, TriggerContext context) {
      context.deleteEventTimeTimer(window.maxTimestamp());
    }
  }
}
