package dev.millrace.api.windowing.triggers;

import dev.millrace.api.functions.windowing.DeltaFunction;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.TypeSerializer;
import dev.millrace.api.windowing.windows.Window;
import java.io.IOException;

/** Fires for a record that is more than a threshold away from the last one that did. */
public final class DeltaTrigger<T, W extends Window> extends Trigger<T, W> {
  private final double threshold;
  private final DeltaFunction<T> distance;
  private final ValueStateDescriptor<T> reference;

  private DeltaTrigger(double threshold, DeltaFunction<T> distance, TypeInformation<T> type) {
    this.threshold = threshold;
    this.distance = distance;
    this.reference = new ValueStateDescriptor<>("$reference", type);
  }

  public static <T, W extends Window> DeltaTrigger<T, W> of(
      double threshold, DeltaFunction<T> distance, TypeSerializer<T> records) {
    return new DeltaTrigger<>(threshold, distance, records.type());
  }

  @Override
  public TriggerResult onElement(T element, long timestamp, W window, TriggerContext context)
      throws IOException {
    ValueState<T> state = context.getPartitionedState(reference);
    T last = state.value();
    boolean fires = last != null && distance.getDelta(last, element) > threshold;
    if (last == null || fires) {
      state.update(element);
    }
    return fires ? TriggerResult.FIRE : TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onProcessingTime(long time, W window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onEventTime(long time, W window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public void clear(W window, TriggerContext context) {
    context.getPartitionedState(reference).clear();
  }
}
