package dev.millrace.api.windowing.triggers;

import dev.millrace.api.windowing.windows.Window;
import java.time.Duration;

/** Fires at even steps of event time while a window is open, and at its end. */
public final class ContinuousEventTimeTrigger<W extends Window> extends ContinuousTrigger<W> {
  private ContinuousEventTimeTrigger(Duration interval) {
    super(interval, true);
  }

  public static <W extends Window> ContinuousEventTimeTrigger<W> of(Duration interval) {
    return new ContinuousEventTimeTrigger<>(interval);
  }
}
