package dev.millrace.runtime.dataflow;

/** Takes an operator's results. A call runs the chained operators, and blocks on back-pressure. */
@FunctionalInterface
public interface Output {
  /** Empty batches are ignored. */
  void emit(Batch batch);
}
