package dev.millrace.runtime.stream.window;

import dev.millrace.api.functions.windowing.AllWindowFunction;
import dev.millrace.api.functions.windowing.ProcessAllWindowFunction;
import dev.millrace.api.functions.windowing.ProcessWindowFunction;
import dev.millrace.api.functions.windowing.WindowFunction;
import dev.millrace.api.state.KeyedStateStore;
import dev.millrace.api.util.Collector;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.windows.Window;
import dev.millrace.runtime.stream.host.FunctionState;
import dev.millrace.runtime.stream.host.Results;
import dev.millrace.runtime.stream.host.Timers;
import org.jspecify.annotations.Nullable;

/** Calls a window function of any kind, or emits a fold's result where there is none. */
@SuppressWarnings("unchecked")
final class WindowCall {
  private final @Nullable Object function;
  private final FunctionState state;
  private final Timers timers;
  private final Results results;

  WindowCall(@Nullable Object function, FunctionState state, Timers timers, Results results) {
    this.function = function;
    this.state = state;
    this.timers = timers;
    this.results = results;
  }

  void evaluate(Window window, Iterable<Object> values) throws Exception {
    Collector<Object> out = results;
    if (function == null) {
      values.forEach(out::collect);
    } else if (function instanceof WindowFunction<?, ?, ?, ?>) {
      ((WindowFunction<Object, Object, Object, Window>) function)
          .apply(state.scope().keyObject(), window, values, out);
    } else if (function instanceof AllWindowFunction<?, ?, ?>) {
      ((AllWindowFunction<Object, Object, Window>) function).apply(window, values, out);
    } else if (function instanceof ProcessWindowFunction<?, ?, ?, ?>) {
      var typed = (ProcessWindowFunction<Object, Object, Object, Window>) function;
      typed.process(state.scope().keyObject(), context(typed, window), values, out);
    } else {
      var typed = (ProcessAllWindowFunction<Object, Object, Window>) function;
      typed.process(context(typed, window), values, out);
    }
  }

  void clear(Window window) throws Exception {
    if (function instanceof ProcessWindowFunction<?, ?, ?, ?>) {
      var typed = (ProcessWindowFunction<Object, Object, Object, Window>) function;
      typed.clear(context(typed, window));
    } else if (function instanceof ProcessAllWindowFunction<?, ?, ?>) {
      var typed = (ProcessAllWindowFunction<Object, Object, Window>) function;
      typed.clear(context(typed, window));
    }
  }

  private ProcessWindowFunction<Object, Object, Object, Window>.Context context(
      ProcessWindowFunction<Object, Object, Object, Window> owner, Window window) {
    return owner.new Context() {
      @Override
      public Window window() {
        return window;
      }

      @Override
      public long currentProcessingTime() {
        return timers.currentProcessingTime();
      }

      @Override
      public long currentWatermark() {
        return timers.currentWatermark();
      }

      @Override
      public KeyedStateStore windowState() {
        return state.windowStates();
      }

      @Override
      public KeyedStateStore globalState() {
        return state.getKeyedStateStore();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
      }
    };
  }

  private ProcessAllWindowFunction<Object, Object, Window>.Context context(
      ProcessAllWindowFunction<Object, Object, Window> owner, Window window) {
    return owner.new Context() {
      @Override
      public Window window() {
        return window;
      }

      @Override
      public long currentProcessingTime() {
        return timers.currentProcessingTime();
      }

      @Override
      public long currentWatermark() {
        return timers.currentWatermark();
      }

      @Override
      public KeyedStateStore windowState() {
        return state.windowStates();
      }

      @Override
      public KeyedStateStore globalState() {
        return state.getKeyedStateStore();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
      }
    };
  }
}
