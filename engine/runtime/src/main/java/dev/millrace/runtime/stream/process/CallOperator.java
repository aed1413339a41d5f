package dev.millrace.runtime.stream.process;

import dev.millrace.api.functions.FilterFunction;
import dev.millrace.api.functions.FlatMapFunction;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.MapFunction;
import dev.millrace.api.functions.ProcessFunction;
import dev.millrace.api.functions.TimeDomain;
import dev.millrace.api.functions.co.BroadcastProcessFunction;
import dev.millrace.api.functions.co.CoFlatMapFunction;
import dev.millrace.api.functions.co.CoMapFunction;
import dev.millrace.api.functions.co.CoProcessFunction;
import dev.millrace.api.functions.co.KeyedBroadcastProcessFunction;
import dev.millrace.api.functions.co.KeyedCoProcessFunction;
import dev.millrace.api.plan.Call;
import dev.millrace.api.util.Collector;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.StepPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls a user's function for each record and timer, through the interface of its kind. */
@SuppressWarnings("unchecked")
final class CallOperator extends FunctionHost {
  private interface OnRecord {
    void call(Object value) throws Exception;
  }

  private interface OnTimer {
    void call(long time) throws Exception;
  }

  private final Call call;
  private final Object function;
  private OnRecord first = value -> {};
  private OnRecord second = value -> {};
  private OnTimer onTimer = time -> {};

  CallOperator(StepPlan plan, Call call, Object function) {
    super(plan, List.of(function));
    this.call = call;
    this.function = function;
  }

  @Override
  protected void prepare() {
    Contexts made = new Contexts(this, state, call.broadcastStates());
    Collector<Object> out = results;
    switch (call.kind()) {
      case MAP -> first = value -> out.collect(((MapFunction<Object, Object>) function).map(value));
      case FLAT_MAP ->
          first = value -> ((FlatMapFunction<Object, Object>) function).flatMap(value, out);
      case FILTER ->
          first =
              value -> {
                if (((FilterFunction<Object>) function).filter(value)) {
                  out.collect(value);
                }
              };
      case CO_MAP -> {
        var typed = (CoMapFunction<Object, Object, Object>) function;
        first = value -> out.collect(typed.map1(value));
        second = value -> out.collect(typed.map2(value));
      }
      case CO_FLAT_MAP -> {
        var typed = (CoFlatMapFunction<Object, Object, Object>) function;
        first = value -> typed.flatMap1(value, out);
        second = value -> typed.flatMap2(value, out);
      }
      case PROCESS -> {
        var typed = (ProcessFunction<Object, Object>) function;
        var context = made.of(typed);
        first = value -> typed.processElement(value, context, out);
        onTimer = time -> typed.onTimer(time, context, out);
      }
      case KEYED_PROCESS -> {
        var typed = (KeyedProcessFunction<Object, Object, Object>) function;
        var context = made.of(typed);
        first = value -> typed.processElement(value, context, out);
        onTimer = time -> typed.onTimer(time, context, out);
      }
      case CO_PROCESS -> {
        var typed = (CoProcessFunction<Object, Object, Object>) function;
        var context = made.of(typed);
        first = value -> typed.processElement1(value, context, out);
        second = value -> typed.processElement2(value, context, out);
        onTimer = time -> typed.onTimer(time, context, out);
      }
      case KEYED_CO_PROCESS -> {
        var typed = (KeyedCoProcessFunction<Object, Object, Object, Object>) function;
        var context = made.of(typed);
        first = value -> typed.processElement1(value, context, out);
        second = value -> typed.processElement2(value, context, out);
        onTimer = time -> typed.onTimer(time, context, out);
      }
      case BROADCAST_PROCESS -> {
        var typed = (BroadcastProcessFunction<Object, Object, Object>) function;
        var reading = made.reading(typed);
        var writing = made.writing(typed);
        first = value -> typed.processElement(value, reading, out);
        second = value -> typed.processBroadcastElement(value, writing, out);
      }
      case KEYED_BROADCAST_PROCESS -> {
        var typed = (KeyedBroadcastProcessFunction<Object, Object, Object, Object>) function;
        var reading = made.reading(typed);
        var writing = made.writing(typed);
        first = value -> typed.processElement(value, reading, out);
        second = value -> typed.processBroadcastElement(value, writing, out);
        onTimer = time -> typed.onTimer(time, reading, out);
      }
    }
  }

  @Override
  @SuppressWarnings("NullAway") // A function gets what the one before it emitted, null too.
  protected void onRecord(int input, @Nullable Object value, long timestamp) throws Exception {
    (input == 0 ? first : second).call(value);
  }

  /** A map fills its batch in one loop, and shares the timestamps with its input. */
  @Override
  @SuppressWarnings("NullAway") // As for onRecord.
  protected void processPlain(int input, ObjectBatch records) throws Exception {
    if (call.kind() != Call.Kind.MAP) {
      super.processPlain(input, records);
      return;
    }
    var mapper = (MapFunction<Object, Object>) function;
    @Nullable Object[] mapped = new Object[records.size()];
    for (int i = 0; i < mapped.length; i++) {
      mapped[i] = results.own(mapper.map(records.values()[i]));
    }
    results.handOverAll(mapped, records);
  }

  @Override
  protected void onTimer(long time, TimeDomain domain) throws Exception {
    onTimer.call(time);
  }
}
