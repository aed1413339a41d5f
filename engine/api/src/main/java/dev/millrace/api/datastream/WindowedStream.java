package dev.millrace.api.datastream;

import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.functions.windowing.ProcessWindowFunction;
import dev.millrace.api.functions.windowing.WindowFunction;
import dev.millrace.api.plan.FieldAggregation;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.evictors.Evictor;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.windows.Window;
import java.time.Duration;

/** A stream cut into windows, for each key. */
@SuppressWarnings({
  "unused",
  "FunctionalInterfaceClash",
  "UngroupedOverloads"
}) // The type parameters and overloads are Flink's.
public final class WindowedStream<T, K, W extends Window> implements FieldAggregations<T> {
  private final WindowBuilder<T> windows;

  WindowedStream(WindowBuilder<T> windows) {
    this.windows = windows;
  }

  public WindowedStream<T, K, W> trigger(Trigger<? super T, ? super W> trigger) {
    windows.trigger = trigger;
    return this;
  }

  public WindowedStream<T, K, W> evictor(Evictor<? super T, ? super W> evictor) {
    windows.evictor = evictor;
    return this;
  }

  public WindowedStream<T, K, W> allowedLateness(Duration lateness) {
    windows.lateness = lateness;
    return this;
  }

  public WindowedStream<T, K, W> sideOutputLateData(OutputTag<T> lateOutput) {
    windows.lateOutput = lateOutput;
    return this;
  }

  public SingleOutputStreamOperator<T> reduce(ReduceFunction<T> function) {
    return windows.build(function, null, null, windows.type());
  }

  @Override
  public SingleOutputStreamOperator<T> aggregate(FieldAggregation aggregation) {
    return windows.build(aggregation, null, null, windows.type());
  }

  public <A, R> SingleOutputStreamOperator<R> aggregate(AggregateFunction<T, A, R> function) {
    return aggregate(function, windows.argument(function, 1), windows.argument(function, 2));
  }

  public <A, R> SingleOutputStreamOperator<R> aggregate(
      AggregateFunction<T, A, R> function,
      TypeInformation<A> accumulatorType,
      TypeInformation<R> type) {
    return windows.build(function, accumulatorType, null, type);
  }

  public <R> SingleOutputStreamOperator<R> apply(WindowFunction<T, R, K, W> function) {
    return apply(function, windows.result(function, WindowFunction.class, windows.type()));
  }

  public <R> SingleOutputStreamOperator<R> apply(
      WindowFunction<T, R, K, W> function, TypeInformation<R> type) {
    return windows.build(null, null, function, type);
  }

  public <R> SingleOutputStreamOperator<R> reduce(
      ReduceFunction<T> reduce, WindowFunction<T, R, K, W> function) {
    return windows.build(
        reduce, null, function, windows.result(function, WindowFunction.class, windows.type()));
  }

  public <A, V, R> SingleOutputStreamOperator<R> aggregate(
      AggregateFunction<T, A, V> aggregate, WindowFunction<V, R, K, W> function) {
    return windows.build(
        aggregate,
        windows.argument(aggregate, 1),
        function,
        windows.result(function, WindowFunction.class, windows.argument(aggregate, 2)));
  }

  public <R> SingleOutputStreamOperator<R> process(ProcessWindowFunction<T, R, K, W> function) {
    return process(function, windows.result(function, ProcessWindowFunction.class, windows.type()));
  }

  public <R> SingleOutputStreamOperator<R> process(
      ProcessWindowFunction<T, R, K, W> function, TypeInformation<R> type) {
    return windows.build(null, null, function, type);
  }

  public <R> SingleOutputStreamOperator<R> reduce(
      ReduceFunction<T> reduce, ProcessWindowFunction<T, R, K, W> function) {
    return windows.build(
        reduce,
        null,
        function,
        windows.result(function, ProcessWindowFunction.class, windows.type()));
  }

  public <A, V, R> SingleOutputStreamOperator<R> aggregate(
      AggregateFunction<T, A, V> aggregate, ProcessWindowFunction<V, R, K, W> function) {
    return windows.build(
        aggregate,
        windows.argument(aggregate, 1),
        function,
        windows.result(function, ProcessWindowFunction.class, windows.argument(aggregate, 2)));
  }

  public <R> SingleOutputStreamOperator<R> reduce(
      ReduceFunction<T> reduce, WindowFunction<T, R, K, W> function, TypeInformation<R> type) {
    return windows.build(reduce, null, function, type);
  }

  public <A, V, R> SingleOutputStreamOperator<R> aggregate(
      AggregateFunction<T, A, V> aggregate,
      WindowFunction<V, R, K, W> function,
      TypeInformation<A> accumulatorType,
      TypeInformation<V> aggregateType,
      TypeInformation<R> type) {
    return windows.build(aggregate, accumulatorType, function, type);
  }

  public <A, V, R> SingleOutputStreamOperator<R> aggregate(
      AggregateFunction<T, A, V> aggregate,
      WindowFunction<V, R, K, W> function,
      TypeInformation<A> accumulatorType,
      TypeInformation<R> type) {
    return windows.build(aggregate, accumulatorType, function, type);
  }

  public <R> SingleOutputStreamOperator<R> reduce(
      ReduceFunction<T> reduce,
      ProcessWindowFunction<T, R, K, W> function,
      TypeInformation<R> type) {
    return windows.build(reduce, null, function, type);
  }

  public <A, V, R> SingleOutputStreamOperator<R> aggregate(
      AggregateFunction<T, A, V> aggregate,
      ProcessWindowFunction<V, R, K, W> function,
      TypeInformation<A> accumulatorType,
      TypeInformation<V> aggregateType,
      TypeInformation<R> type) {
    return windows.build(aggregate, accumulatorType, function, type);
  }
}
