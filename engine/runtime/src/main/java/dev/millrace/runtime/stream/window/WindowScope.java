package dev.millrace.runtime.stream.window;

import dev.millrace.api.state.MergingState;
import dev.millrace.api.state.State;
import dev.millrace.api.state.StateDescriptor;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.evictors.Evictor;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.stream.host.Timers;
import dev.millrace.runtime.stream.state.KeyedStates;
import dev.millrace.runtime.stream.state.Mergeable;
import java.util.List;

/** The context of a trigger and an evictor: the timers and state of the scope's window. */
final class WindowScope extends WindowAssigner.WindowAssignerContext
    implements Trigger.OnMergeContext, Evictor.EvictorContext {
  private final Timers timers;
  private final KeyedStates states;
  private List<Bytes> merged = List.of();

  WindowScope(Timers timers, KeyedStates states) {
    this.timers = timers;
    this.states = states;
  }

  void setMerged(List<Bytes> namespaces) {
    merged = namespaces;
  }

  @Override
  public long getCurrentProcessingTime() {
    return timers.currentProcessingTime();
  }

  @Override
  public long getCurrentWatermark() {
    return timers.currentWatermark();
  }

  @Override
  public void registerProcessingTimeTimer(long time) {
    timers.registerProcessingTimeTimer(time);
  }

  @Override
  public void registerEventTimeTimer(long time) {
    timers.registerEventTimeTimer(time);
  }

  @Override
  public void deleteProcessingTimeTimer(long time) {
    timers.deleteProcessingTimeTimer(time);
  }

  @Override
  public void deleteEventTimeTimer(long time) {
    timers.deleteEventTimeTimer(time);
  }

  @Override
  public <S extends State> S getPartitionedState(StateDescriptor<S, ?> descriptor) {
    return states.get(descriptor);
  }

  @Override
  public <S extends MergingState<?, ?>> void mergePartitionedState(StateDescriptor<S, ?> descriptor)
      throws Exception {
    for (Bytes namespace : merged) {
      ((Mergeable) states.get(descriptor)).absorb(namespace);
    }
  }
}
