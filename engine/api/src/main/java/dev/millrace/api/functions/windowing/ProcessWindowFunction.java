package dev.millrace.api.functions.windowing;

import dev.millrace.api.functions.AbstractRichFunction;
import dev.millrace.api.util.Collector;
import dev.millrace.api.windowing.windows.Window;

/** Evaluates one key's window, with its times, state and side outputs. */
@SuppressWarnings("ClassCanBeStatic") // As in Flink, users name the context through the function.
public abstract class ProcessWindowFunction<I, O, K, W extends Window>
    extends AbstractRichFunction {
  public abstract void process(K key, Context context, Iterable<I> records, Collector<O> out)
      throws Exception;

  /** Called when the window is gone, to clear what was kept in its window state. */
  public void clear(Context context) throws Exception {}

  public abstract class Context implements WindowContext<W> {}
}
