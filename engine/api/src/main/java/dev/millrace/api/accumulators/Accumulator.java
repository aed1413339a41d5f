package dev.millrace.api.accumulators;

import java.io.Serializable;

/** Gathers values in one subtask, for the result of a job that finishes. It is not checkpointed. */
public interface Accumulator<V, R extends Serializable> extends Serializable, Cloneable {
  void add(V value);

  R getLocalValue();

  void resetLocal();

  void merge(Accumulator<V, R> other);

  Accumulator<V, R> clone();
}
