package dev.millrace.api.accumulators;

/** A sum of longs. */
public final class LongCounter extends NumberAccumulator<Long> {
  public LongCounter() {
    super(0L);
  }

  @Override
  Long combine(Long first, Long second) {
    return first + second;
  }

  @Override
  public LongCounter clone() {
    LongCounter copy = new LongCounter();
    copy.merge(this);
    return copy;
  }

  /** Also takes an int. */
  public void add(long amount) {
    add(Long.valueOf(amount));
  }
}
