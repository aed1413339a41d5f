package dev.millrace.api.util;

/** Takes a function's results. The function may change an object after it has passed it in. */
public interface Collector<T> {
  void collect(T record);

  default void close() {}
}
