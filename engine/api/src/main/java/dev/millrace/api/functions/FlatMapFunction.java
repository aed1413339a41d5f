package dev.millrace.api.functions;

import dev.millrace.api.util.Collector;

/** Turns each record into any number of others. */
@FunctionalInterface
public interface FlatMapFunction<T, O> extends Function {
  void flatMap(T value, Collector<O> out) throws Exception;
}
