package dev.millrace.api.windowing.triggers;

import dev.millrace.api.state.ReducingState;
import dev.millrace.api.state.ReducingStateDescriptor;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.windowing.windows.Window;
import java.time.Duration;
import java.util.Objects;

/** Fires at each multiple of an interval while a window is open, and at its end. */
abstract class ContinuousTrigger<W extends Window> extends Trigger<Object, W> {
  private final long interval;
  private final boolean eventTime;
  private final ReducingStateDescriptor<Long> next =
      new ReducingStateDescriptor<>("$next-firing", Math::min, Types.LONG);

  ContinuousTrigger(Duration interval, boolean eventTime) {
    if (interval.toMillis() <= 0) {
      throw new IllegalArgumentException("A trigger's interval must be at least a millisecond.");
    }
    this.interval = interval.toMillis();
    this.eventTime = eventTime;
  }

  @Override
  public TriggerResult onElement(Object element, long timestamp, W window, TriggerContext context)
      throws Exception {
    if (eventTime && !EventTimeTrigger.isAwaited(window, context)) {
      return TriggerResult.FIRE;
    }
    if (context.getPartitionedState(next).get() == null) {
      long now = eventTime ? timestamp : context.getCurrentProcessingTime();
      scheduleAfter(now - now % interval, window, context);
    }
    return TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onEventTime(long time, W window, TriggerContext context) throws Exception {
    return eventTime ? onTime(time, window, context) : TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onProcessingTime(long time, W window, TriggerContext context)
      throws Exception {
    return eventTime ? TriggerResult.CONTINUE : onTime(time, window, context);
  }

  @Override
  public void clear(W window, TriggerContext context) throws Exception {
    ReducingState<Long> state = context.getPartitionedState(next);
    Long time = state.get();
    if (time != null && eventTime) {
      context.deleteEventTimeTimer(time);
    } else if (time != null) {
      context.deleteProcessingTimeTimer(time);
    }
    state.clear();
  }

  @Override
  public boolean canMerge() {
    return true;
  }

  @Override
  public void onMerge(W window, OnMergeContext context) throws Exception {
    context.mergePartitionedState(next);
    Long time = context.getPartitionedState(next).get();
    if (time != null) {
      register(time, context);
    }
  }

  private TriggerResult onTime(long time, W window, TriggerContext context) throws Exception {
    if (time == window.maxTimestamp()) {
      return TriggerResult.FIRE;
    }
    ReducingState<Long> state = context.getPartitionedState(next);
    if (!Objects.equals(state.get(), time)) {
      return TriggerResult.CONTINUE;
    }
    state.clear();
    // At the end of the input, a window that never ends would otherwise fire for ever.
    if (window.maxTimestamp() != Long.MAX_VALUE
        || context.getCurrentWatermark() != Long.MAX_VALUE) {
      scheduleAfter(time, window, context);
    }
    return TriggerResult.FIRE;
  }

  private void scheduleAfter(long time, W window, TriggerContext context) throws Exception {
    long due = Math.min(time + interval, window.maxTimestamp());
    context.getPartitionedState(next).add(due);
    register(due, context);
  }

  private void register(long time, TriggerContext context) {
    if (eventTime) {
      context.registerEventTimeTimer(time);
    } else {
      context.registerProcessingTimeTimer(time);
    }
  }
}
