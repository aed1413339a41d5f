package dev.millrace.api.functions;

/** Combines two values into one of the same type. */
@FunctionalInterface
public interface ReduceFunction<T> extends Function {
  T reduce(T first, T second) throws Exception;
}
