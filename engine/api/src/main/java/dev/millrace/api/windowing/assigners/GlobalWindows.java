package dev.millrace.api.windowing.assigners;

import dev.millrace.api.windowing.triggers.CountTrigger;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.windows.GlobalWindow;
import java.util.Collection;
import java.util.List;

/** Puts all of a key's records in one window, which fires only by a trigger that the user sets. */
public final class GlobalWindows extends WindowAssigner<Object, GlobalWindow> {
  private GlobalWindows() {}

  public static GlobalWindows create() {
    return new GlobalWindows();
  }

  @Override
  public Collection<GlobalWindow> assignWindows(
      Object element, long timestamp, WindowAssignerContext context) {
    return List.of(GlobalWindow.get());
  }

  @Override
  public Trigger<Object, GlobalWindow> getDefaultTrigger() {
    return CountTrigger.of(Long.MAX_VALUE);
  }

  @Override
  public boolean isEventTime() {
    return false;
  }

  @Override
  public String toString() {
    return "GlobalWindows";
  }
}
