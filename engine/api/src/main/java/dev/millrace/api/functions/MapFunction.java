package dev.millrace.api.functions;

/** Turns each record into one other. */
@FunctionalInterface
public interface MapFunction<T, O> extends Function {
  O map(T value) throws Exception;
}
