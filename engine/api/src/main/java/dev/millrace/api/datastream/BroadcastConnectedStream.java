package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.co.BroadcastProcessFunction;
import dev.millrace.api.functions.co.KeyedBroadcastProcessFunction;
import dev.millrace.api.plan.Call;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import java.util.List;

/** A stream and a broadcast stream that one function reads. */
public final class BroadcastConnectedStream<A, B> {
  private final ConnectedStreams<A, B> both;
  private final List<MapStateDescriptor<?, ?>> states;

  BroadcastConnectedStream(DataStream<A> records, BroadcastStream<B> broadcast) {
    this.both = records.connect(broadcast.records);
    this.states = broadcast.states;
  }

  public <R> SingleOutputStreamOperator<R> process(BroadcastProcessFunction<A, B, R> function) {
    return process(function, both.resultOf(function, BroadcastProcessFunction.class, 0));
  }

  public <R> SingleOutputStreamOperator<R> process(
      BroadcastProcessFunction<A, B, R> function, TypeInformation<R> type) {
    if (both.getFirstInput() instanceof KeyedStream<?, ?>) {
      throw new RefusedException(
          "This stream is keyed, so give it a KeyedBroadcastProcessFunction.");
    }
    return both.apply(new Call(Call.Kind.BROADCAST_PROCESS, function, states), type);
  }

  public <K, R> SingleOutputStreamOperator<R> process(
      KeyedBroadcastProcessFunction<K, A, B, R> function) {
    return process(function, both.resultOf(function, KeyedBroadcastProcessFunction.class, 1));
  }

  public <K, R> SingleOutputStreamOperator<R> process(
      KeyedBroadcastProcessFunction<K, A, B, R> function, TypeInformation<R> type) {
    if (!(both.getFirstInput() instanceof KeyedStream<?, ?>)) {
      throw new RefusedException(
          "A KeyedBroadcastProcessFunction needs a keyed input. Call keyBy first.");
    }
    return both.apply(new Call(Call.Kind.KEYED_BROADCAST_PROCESS, function, states), type);
  }
}
