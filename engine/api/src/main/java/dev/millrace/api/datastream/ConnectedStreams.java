package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.co.CoFlatMapFunction;
import dev.millrace.api.functions.co.CoMapFunction;
import dev.millrace.api.functions.co.CoProcessFunction;
import dev.millrace.api.functions.co.KeyedCoProcessFunction;
import dev.millrace.api.plan.Call;
import dev.millrace.api.plan.Operation;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import java.util.List;
import java.util.Map;

/** Two streams, of any types, that one function reads. */
public class ConnectedStreams<A, B> {
  private final DataStream<A> first;
  private final DataStream<B> second;

  ConnectedStreams(DataStream<A> first, DataStream<B> second) {
    this.first = first;
    this.second = second;
  }

  public DataStream<A> getFirstInput() {
    return first;
  }

  public DataStream<B> getSecondInput() {
    return second;
  }

  public <K1, K2> ConnectedStreams<A, B> keyBy(
      KeySelector<A, K1> ofFirst, KeySelector<B, K2> ofSecond) {
    return new ConnectedStreams<>(first.keyBy(ofFirst), second.keyBy(ofSecond));
  }

  public <K> ConnectedStreams<A, B> keyBy(
      KeySelector<A, K> ofFirst, KeySelector<B, K> ofSecond, TypeInformation<K> keyType) {
    return new ConnectedStreams<>(first.keyBy(ofFirst, keyType), second.keyBy(ofSecond, keyType));
  }

  public <R> SingleOutputStreamOperator<R> map(CoMapFunction<A, B, R> function) {
    return map(function, resultOf(function, CoMapFunction.class, 0));
  }

  public <R> SingleOutputStreamOperator<R> map(
      CoMapFunction<A, B, R> function, TypeInformation<R> type) {
    return apply(new Call(Call.Kind.CO_MAP, function), type);
  }

  public <R> SingleOutputStreamOperator<R> flatMap(CoFlatMapFunction<A, B, R> function) {
    return flatMap(function, resultOf(function, CoFlatMapFunction.class, 0));
  }

  public <R> SingleOutputStreamOperator<R> flatMap(
      CoFlatMapFunction<A, B, R> function, TypeInformation<R> type) {
    return apply(new Call(Call.Kind.CO_FLAT_MAP, function), type);
  }

  public <R> SingleOutputStreamOperator<R> process(CoProcessFunction<A, B, R> function) {
    return process(function, resultOf(function, CoProcessFunction.class, 0));
  }

  public <R> SingleOutputStreamOperator<R> process(
      CoProcessFunction<A, B, R> function, TypeInformation<R> type) {
    return apply(new Call(Call.Kind.CO_PROCESS, function), type);
  }

  public <K, R> SingleOutputStreamOperator<R> process(KeyedCoProcessFunction<K, A, B, R> function) {
    return process(function, resultOf(function, KeyedCoProcessFunction.class, 1));
  }

  public <K, R> SingleOutputStreamOperator<R> process(
      KeyedCoProcessFunction<K, A, B, R> function, TypeInformation<R> type) {
    if (!(first instanceof KeyedStream<?, ?> && second instanceof KeyedStream<?, ?>)) {
      throw new RefusedException(
          "A KeyedCoProcessFunction needs two keyed inputs. Call keyBy first.");
    }
    return apply(new Call(Call.Kind.KEYED_CO_PROCESS, function), type);
  }

  /** Records a step that reads both streams. */
  <R> SingleOutputStreamOperator<R> apply(Operation operation, TypeInformation<R> type) {
    StreamExecutionEnvironment environment = first.environment;
    return new SingleOutputStreamOperator<>(
        environment, environment.add(operation, List.of(first.feeds(), second.feeds()), type));
  }

  /** For a function whose type arguments from that index on are the two inputs and the result. */
  <R> TypeInformation<R> resultOf(Object function, Class<?> base, int input) {
    return TypeExtractor.ofResult(
        function, base, input + 2, Map.of(input, first.getType(), input + 1, second.getType()));
  }
}
