package dev.millrace.api.metrics;

/** A number that a function raises and lowers. */
public interface Counter {
  void inc(long amount);

  long getCount();

  default void inc() {
    inc(1);
  }

  default void dec() {
    inc(-1);
  }

  default void dec(long amount) {
    inc(-amount);
  }
}
