package dev.millrace.api.accumulators;

/** An accumulator that folds numbers into one. */
public abstract class NumberAccumulator<N extends Number> implements Accumulator<N, N> {
  private final N empty;
  private N value;

  NumberAccumulator(N empty) {
    this.empty = empty;
    this.value = empty;
  }

  abstract N combine(N first, N second);

  @Override
  public void add(N next) {
    value = combine(value, next);
  }

  @Override
  public N getLocalValue() {
    return value;
  }

  @Override
  public void resetLocal() {
    value = empty;
  }

  @Override
  public void merge(Accumulator<N, N> other) {
    add(other.getLocalValue());
  }

  @Override
  public abstract NumberAccumulator<N> clone();
}
