package dev.millrace.api.functions.windowing;

import dev.millrace.api.functions.Function;
import dev.millrace.api.util.Collector;
import dev.millrace.api.windowing.windows.Window;

/** Evaluates a window of a stream without keys. */
@FunctionalInterface
public interface AllWindowFunction<I, O, W extends Window> extends Function {
  void apply(W window, Iterable<I> records, Collector<O> out) throws Exception;
}
