package dev.millrace.api.accumulators;

/** A sum of ints. */
public final class IntCounter extends NumberAccumulator<Integer> {
  public IntCounter() {
    super(0);
  }

  @Override
  Integer combine(Integer first, Integer second) {
    return first + second;
  }

  @Override
  public IntCounter clone() {
    IntCounter copy = new IntCounter();
    copy.merge(this);
    return copy;
  }
}
