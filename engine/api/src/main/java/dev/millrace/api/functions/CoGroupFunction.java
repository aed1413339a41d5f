package dev.millrace.api.functions;

import dev.millrace.api.util.Collector;

/** Takes the records of two inputs that share a key and a window. */
@FunctionalInterface
public interface CoGroupFunction<A, B, O> extends Function {
  void coGroup(Iterable<A> first, Iterable<B> second, Collector<O> out) throws Exception;
}
