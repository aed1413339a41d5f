package dev.millrace.api.functions.co;

import dev.millrace.api.functions.Function;

/** Turns each record of two inputs into one result. */
public interface CoMapFunction<A, B, O> extends Function {
  O map1(A value) throws Exception;

  O map2(B value) throws Exception;
}
