package dev.millrace.api.datastream;

import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.plan.Call;
import dev.millrace.api.plan.FieldAggregation;
import dev.millrace.api.plan.Partitioning;
import dev.millrace.api.plan.Reduce;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.windowing.assigners.GlobalWindows;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.evictors.CountEvictor;
import dev.millrace.api.windowing.triggers.CountTrigger;
import dev.millrace.api.windowing.triggers.PurgingTrigger;
import dev.millrace.api.windowing.windows.GlobalWindow;
import dev.millrace.api.windowing.windows.Window;
import java.util.Map;

/** A stream in which all records with one key reach the same subtask, with state for that key. */
public class KeyedStream<T, K> extends DataStream<T> implements FieldAggregations<T> {
  private final Partitioning.Keyed<T, K> key;

  KeyedStream(DataStream<T> stream, Partitioning.Keyed<T, K> key) {
    super(stream.environment, stream.dealt(key).feeds());
    this.key = key;
  }

  public SingleOutputStreamOperator<T> reduce(ReduceFunction<T> function) {
    return apply(new Reduce(function), getType());
  }

  @Override
  public SingleOutputStreamOperator<T> aggregate(FieldAggregation aggregation) {
    return apply(new Reduce(aggregation), getType());
  }

  public <W extends Window> WindowedStream<T, K, W> window(WindowAssigner<? super T, W> assigner) {
    return new WindowedStream<>(new WindowBuilder<>(this, assigner, false));
  }

  public WindowedStream<T, K, GlobalWindow> countWindow(long size) {
    return window(GlobalWindows.create()).trigger(PurgingTrigger.of(CountTrigger.of(size)));
  }

  public WindowedStream<T, K, GlobalWindow> countWindow(long size, long slide) {
    return window(GlobalWindows.create())
        .evictor(CountEvictor.of(size))
        .trigger(CountTrigger.of(slide));
  }

  public <B> IntervalJoin<T, B> intervalJoin(KeyedStream<B, K> other) {
    return new IntervalJoin<>(connect(other));
  }

  public KeySelector<T, K> getKeySelector() {
    return key.selector();
  }

  public TypeInformation<K> getKeyType() {
    return key.keyType();
  }

  public <R> SingleOutputStreamOperator<R> process(KeyedProcessFunction<K, T, R> function) {
    return process(
        function,
        TypeExtractor.ofResult(
            function, KeyedProcessFunction.class, 2, Map.of(0, getKeyType(), 1, getType())));
  }

  public <R> SingleOutputStreamOperator<R> process(
      KeyedProcessFunction<K, T, R> function, TypeInformation<R> type) {
    return apply(new Call(Call.Kind.KEYED_PROCESS, function), type);
  }
}
