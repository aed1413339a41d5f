package dev.millrace.api.functions.windowing;

import dev.millrace.api.functions.Function;
import dev.millrace.api.util.Collector;
import dev.millrace.api.windowing.windows.Window;

/** Evaluates one key's window. */
@FunctionalInterface
public interface WindowFunction<I, O, K, W extends Window> extends Function {
  void apply(K key, W window, Iterable<I> records, Collector<O> out) throws Exception;
}
