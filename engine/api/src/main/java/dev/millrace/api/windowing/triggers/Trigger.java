package dev.millrace.api.windowing.triggers;

import dev.millrace.api.state.MergingState;
import dev.millrace.api.state.State;
import dev.millrace.api.state.StateDescriptor;
import dev.millrace.api.windowing.windows.Window;
import java.io.Serializable;

/** Decides when a window is evaluated. It keeps what it must remember in the context's state. */
public abstract class Trigger<T, W extends Window> implements Serializable {
  public abstract TriggerResult onElement(
      T element, long timestamp, W window, TriggerContext context) throws Exception;

  public abstract TriggerResult onProcessingTime(long time, W window, TriggerContext context)
      throws Exception;

  public abstract TriggerResult onEventTime(long time, W window, TriggerContext context)
      throws Exception;

  /** Removes its state and timers for a window that is gone. */
  public abstract void clear(W window, TriggerContext context) throws Exception;

  /** Whether it implements {@link #onMerge}, which session windows need. */
  public boolean canMerge() {
    return false;
  }

  public void onMerge(W window, OnMergeContext context) throws Exception {
    throw new UnsupportedOperationException("This trigger cannot merge windows.");
  }

  /** Timers and state, for one key and window. */
  public interface TriggerContext {
    long getCurrentProcessingTime();

    long getCurrentWatermark();

    void registerProcessingTimeTimer(long time);

    void registerEventTimeTimer(long time);

    void deleteProcessingTimeTimer(long time);

    void deleteEventTimeTimer(long time);

    <S extends State> S getPartitionedState(StateDescriptor<S, ?> descriptor);
  }

  /** Stands for the window that others have just been merged into. */
  public interface OnMergeContext extends TriggerContext {
    <S extends MergingState<?, ?>> void mergePartitionedState(StateDescriptor<S, ?> descriptor)
        throws Exception;
  }
}
