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
