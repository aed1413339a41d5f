package dev.millrace.api.functions.co;

import dev.millrace.api.functions.AbstractRichFunction;
import dev.millrace.api.state.BroadcastState;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.ReadOnlyBroadcastState;
import dev.millrace.api.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** What the two kinds of function on a broadcast stream share. */
public abstract class BaseBroadcastProcessFunction extends AbstractRichFunction {
  /** What both sides can ask. */
  public abstract class BaseContext {
    public abstract @Nullable Long timestamp();

    public abstract <X> void output(OutputTag<X> tag, X value);

    public abstract long currentProcessingTime();

    public abstract long currentWatermark();
  }

  /** For the broadcast side. */
  public abstract class Context extends BaseContext {
    public abstract <K, V> BroadcastState<K, V> getBroadcastState(
        MapStateDescriptor<K, V> descriptor);
  }

  /** For the other side, whose records differ between subtasks. */
  public abstract class ReadOnlyContext extends BaseContext {
    public abstract <K, V> ReadOnlyBroadcastState<K, V> getBroadcastState(
        MapStateDescriptor<K, V> descriptor);
  }
}
