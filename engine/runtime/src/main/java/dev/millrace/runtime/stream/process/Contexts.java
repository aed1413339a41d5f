package dev.millrace.runtime.stream.process;

import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.ProcessFunction;
import dev.millrace.api.functions.TimeDomain;
import dev.millrace.api.functions.TimerService;
import dev.millrace.api.functions.co.BroadcastProcessFunction;
import dev.millrace.api.functions.co.CoProcessFunction;
import dev.millrace.api.functions.co.KeyedBroadcastProcessFunction;
import dev.millrace.api.functions.co.KeyedCoProcessFunction;
import dev.millrace.api.state.BroadcastState;
import dev.millrace.api.state.KeyedStateFunction;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.ReadOnlyBroadcastState;
import dev.millrace.api.state.State;
import dev.millrace.api.state.StateDescriptor;
import dev.millrace.api.util.OutputTag;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.stream.host.FunctionState;
import dev.millrace.runtime.stream.host.Results;
import dev.millrace.runtime.stream.host.Timers;
import dev.millrace.runtime.stream.state.KeyedStates;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The contexts of the process functions. Flink makes each an inner class of its function, so they
 * cannot share a base class.
 */
final class Contexts {
  private final Results results;
  private final Timers timers;
  private final FunctionState state;
  private final Map<String, BroadcastState<?, ?>> broadcasts = new HashMap<>();
  private TimeDomain domain = TimeDomain.EVENT_TIME;

  Contexts(
      Results results,
      Timers timers,
      FunctionState state,
      List<MapStateDescriptor<?, ?>> broadcastStates) {
    this.results = results;
    this.timers = timers;
    this.state = state;
    for (MapStateDescriptor<?, ?> declared : broadcastStates) {
      broadcasts.put(declared.getName(), state.getOperatorStateStore().getBroadcastState(declared));
    }
  }

  void setDomain(TimeDomain ofTimer) {
    domain = ofTimer;
  }

  ProcessFunction<Object, Object>.OnTimerContext of(ProcessFunction<Object, Object> function) {
    return function.new OnTimerContext() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
      }

      @Override
      public TimerService timerService() {
        return timers;
      }

      @Override
      public TimeDomain timeDomain() {
        return domain;
      }
    };
  }

  KeyedProcessFunction<Object, Object, Object>.OnTimerContext of(
      KeyedProcessFunction<Object, Object, Object> function) {
    return function.new OnTimerContext() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
      }

      @Override
      public TimerService timerService() {
        return timers;
      }

      @Override
      public TimeDomain timeDomain() {
        return domain;
      }

      @Override
      public Object getCurrentKey() {
        return state.scope().keyObject();
      }
    };
  }

  CoProcessFunction<Object, Object, Object>.OnTimerContext of(
      CoProcessFunction<Object, Object, Object> function) {
    return function.new OnTimerContext() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
      }

      @Override
      public TimerService timerService() {
        return timers;
      }

      @Override
      public TimeDomain timeDomain() {
        return domain;
      }
    };
  }

  KeyedCoProcessFunction<Object, Object, Object, Object>.OnTimerContext of(
      KeyedCoProcessFunction<Object, Object, Object, Object> function) {
    return function.new OnTimerContext() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
      }

      @Override
      public TimerService timerService() {
        return timers;
      }

      @Override
      public TimeDomain timeDomain() {
        return domain;
      }

      @Override
      public Object getCurrentKey() {
        return state.scope().keyObject();
      }
    };
  }

  BroadcastProcessFunction<Object, Object, Object>.ReadOnlyContext reading(
      BroadcastProcessFunction<Object, Object, Object> function) {
    return function.new ReadOnlyContext() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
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
      public <K, V> ReadOnlyBroadcastState<K, V> getBroadcastState(
          MapStateDescriptor<K, V> descriptor) {
        return broadcast(descriptor);
      }
    };
  }

  BroadcastProcessFunction<Object, Object, Object>.Context writing(
      BroadcastProcessFunction<Object, Object, Object> function) {
    return function.new Context() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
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
      public <K, V> BroadcastState<K, V> getBroadcastState(MapStateDescriptor<K, V> descriptor) {
        return broadcast(descriptor);
      }
    };
  }

  KeyedBroadcastProcessFunction<Object, Object, Object, Object>.OnTimerContext reading(
      KeyedBroadcastProcessFunction<Object, Object, Object, Object> function) {
    return function.new OnTimerContext() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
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
      public <K, V> ReadOnlyBroadcastState<K, V> getBroadcastState(
          MapStateDescriptor<K, V> descriptor) {
        return broadcast(descriptor);
      }

      @Override
      public TimerService timerService() {
        return timers;
      }

      @Override
      public TimeDomain timeDomain() {
        return domain;
      }

      @Override
      public Object getCurrentKey() {
        return state.scope().keyObject();
      }
    };
  }

  KeyedBroadcastProcessFunction<Object, Object, Object, Object>.Context writing(
      KeyedBroadcastProcessFunction<Object, Object, Object, Object> function) {
    return function.new Context() {
      @Override
      public @Nullable Long timestamp() {
        return results.timestamp();
      }

      @Override
      public <X> void output(OutputTag<X> tag, X value) {
        results.output(tag, value);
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
      public <K, V> BroadcastState<K, V> getBroadcastState(MapStateDescriptor<K, V> descriptor) {
        return broadcast(descriptor);
      }

      @Override
      public <V, S extends State> void applyToKeyedState(
          StateDescriptor<S, V> descriptor, KeyedStateFunction<Object, S> each) throws Exception {
        KeyedStates states = state.getKeyedStateStore();
        for (Key key : states.keysOf(descriptor)) {
          state.scope().enter(key);
          each.process(state.scope().keyObject(), states.get(descriptor));
          state.scope().leave();
        }
      }
    };
  }

  @SuppressWarnings("unchecked")
  private <K, V> BroadcastState<K, V> broadcast(MapStateDescriptor<K, V> descriptor) {
    BroadcastState<?, ?> found = broadcasts.get(descriptor.getName());
    if (found == null) {
      throw new IllegalArgumentException(
          "There is no broadcast state '"
              + descriptor.getName()
              + "'. Pass its descriptor to broadcast().");
    }
    return (BroadcastState<K, V>) found;
  }
}
