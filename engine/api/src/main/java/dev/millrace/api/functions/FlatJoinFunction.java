package dev.millrace.api.functions;

import dev.millrace.api.util.Collector;

/** Makes any number of results of each matching pair. */
@FunctionalInterface
public interface FlatJoinFunction<A, B, O> extends Function {
  void join(A first, B second, Collector<O> out) throws Exception;
}
