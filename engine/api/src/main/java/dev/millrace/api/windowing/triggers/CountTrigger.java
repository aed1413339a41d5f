package dev.millrace.api.windowing.triggers;

import dev.millrace.api.state.ReducingState;
import dev.millrace.api.state.ReducingStateDescriptor;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.windowing.windows.Window;
import java.util.Objects;

/** Fires each time so many more records have come. */
public final class CountTrigger<W extends Window> extends Trigger<Object, W> {
  private final long records;
  private final ReducingStateDescriptor<Long> seen =
      new ReducingStateDescriptor<>("$count", Long::sum, Types.LONG);

  private CountTrigger(long records) {
    this.records = records;
  }

  public static <W extends Window> CountTrigger<W> of(long records) {
    return new CountTrigger<>(records);
  }

  @Override
  public TriggerResult onElement(Object element, long timestamp, W window, TriggerContext context)
      throws Exception {
    ReducingState<Long> count = context.getPartitionedState(seen);
    count.add(1L);
    if (Objects.requireNonNull(count.get()) < records) {
      return TriggerResult.CONTINUE;
    }
    count.clear();
    return TriggerResult.FIRE;
  }

  @Override
  public TriggerResult onEventTime(long time, W window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onProcessingTime(long time, W window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public void clear(W window, TriggerContext context) {
    context.getPartitionedState(seen).clear();
  }

  @Override
  public boolean canMerge() {
    return true;
  }

  @Override
  public void onMerge(W window, OnMergeContext context) throws Exception {
    context.mergePartitionedState(seen);
  }
}
