package dev.millrace.api.functions;

/** Folds records into an accumulator, and reads a result from it. */
public interface AggregateFunction<T, A, O> extends Function {
  A createAccumulator();

  A add(T value, A accumulator);

  O getResult(A accumulator);

  A merge(A first, A second);
}
