package dev.millrace.api.windowing.triggers;

import dev.millrace.api.windowing.windows.Window;
import java.time.Duration;

/** Fires at even steps of processing time while a window is open, and at its end. */
public final class ContinuousProcessingTimeTrigger<W extends Window> extends ContinuousTrigger<W> {
  private ContinuousProcessingTimeTrigger(Duration interval) {
    super(interval, false);
  }

  public static <W extends Window> ContinuousProcessingTimeTrigger<W> of(Duration interval) {
    return new ContinuousProcessingTimeTrigger<>(interval);
  }
}
