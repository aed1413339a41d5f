package dev.millrace.api.functions.co;

import dev.millrace.api.functions.Function;
import dev.millrace.api.util.Collector;

/** Turns each record of two inputs into any number of results. */
public interface CoFlatMapFunction<A, B, O> extends Function {
  void flatMap1(A value, Collector<O> out) throws Exception;

  void flatMap2(B value, Collector<O> out) throws Exception;
}
