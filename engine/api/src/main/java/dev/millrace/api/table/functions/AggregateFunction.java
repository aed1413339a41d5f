package dev.millrace.api.table.functions;

import org.jspecify.annotations.Nullable;

/**
 * Computes one value from many rows. It needs a public method {@code accumulate(ACC, arguments)}.
 * An input that updates also needs {@code retract(ACC, arguments)}, and hopping, cumulating and
 * session windows need {@code merge(ACC, Iterable<ACC>)}.
 */
public abstract class AggregateFunction<T, ACC> extends UserDefinedFunction {
  public abstract ACC createAccumulator();

  public abstract @Nullable T getValue(ACC accumulator);
}
