package dev.millrace.api.accumulators;

/** A sum of doubles. */
public final class DoubleCounter extends NumberAccumulator<Double> {
  public DoubleCounter() {
    super(0.0);
  }

  @Override
  Double combine(Double first, Double second) {
    return first + second;
  }

  @Override
  public DoubleCounter clone() {
    DoubleCounter copy = new DoubleCounter();
    copy.merge(this);
    return copy;
  }

  /** Also takes a whole number. */
  public void add(double amount) {
    add(Double.valueOf(amount));
  }
}
