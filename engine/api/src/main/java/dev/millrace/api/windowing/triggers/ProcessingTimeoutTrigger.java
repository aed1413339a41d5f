package dev.millrace.api.windowing.triggers;

import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.windowing.windows.Window;
import java.time.Duration;

/** Fires when another trigger does, or when that has not for a while of processing time. */
public final class ProcessingTimeoutTrigger<T, W extends Window> extends Trigger<T, W> {
  private final Trigger<T, W> nested;
  private final long millis;
  private final boolean restartsOnRecords;
  private final boolean clearsNested;
  private final ValueStateDescriptor<Long> deadline =
      new ValueStateDescriptor<>("$deadline", Types.LONG);

  private ProcessingTimeoutTrigger(
      Trigger<T, W> nested, long millis, boolean restartsOnRecords, boolean clearsNested) {
    this.nested = nested;
    this.millis = millis;
    this.restartsOnRecords = restartsOnRecords;
    this.clearsNested = clearsNested;
  }

  public static <T, W extends Window> ProcessingTimeoutTrigger<T, W> of(
      Trigger<T, W> nested, Duration timeout) {
    return of(nested, timeout, false, true);
  }

  public static <T, W extends Window> ProcessingTimeoutTrigger<T, W> of(
      Trigger<T, W> nested, Duration timeout, boolean restartsOnRecords, boolean clearsNested) {
    return new ProcessingTimeoutTrigger<>(
        nested, timeout.toMillis(), restartsOnRecords, clearsNested);
  }

  @Override
  public TriggerResult onElement(T element, long timestamp, W window, TriggerContext context)
      throws Exception {
    TriggerResult result = nested.onElement(element, timestamp, window, context);
    if (result.isFire()) {
      clear(window, context);
      return result;
    }
    if (restartsOnRecords) {
      dropDeadline(context);
    }
    ValueState<Long> state = context.getPartitionedState(deadline);
    if (state.value() == null) {
      long due = context.getCurrentProcessingTime() + millis;
      state.update(due);
      context.registerProcessingTimeTimer(due);
    }
    return result;
  }

  @Override
  public TriggerResult onProcessingTime(long time, W window, TriggerContext context)
      throws Exception {
    return fire(nested.onProcessingTime(time, window, context), window, context);
  }

  @Override
  public TriggerResult onEventTime(long time, W window, TriggerContext context) throws Exception {
    return fire(nested.onEventTime(time, window, context), window, context);
  }

  @Override
  public void clear(W window, TriggerContext context) throws Exception {
    dropDeadline(context);
    nested.clear(window, context);
  }

  private TriggerResult fire(TriggerResult ofNested, W window, TriggerContext context)
      throws Exception {
    dropDeadline(context);
    if (clearsNested) {
      nested.clear(window, context);
    }
    return ofNested.isPurge() ? TriggerResult.FIRE_AND_PURGE : TriggerResult.FIRE;
  }

  private void dropDeadline(TriggerContext context) throws Exception {
    ValueState<Long> state = context.getPartitionedState(deadline);
    Long due = state.value();
    if (due != null) {
      context.deleteProcessingTimeTimer(due);
      state.clear();
    }
  }
}
