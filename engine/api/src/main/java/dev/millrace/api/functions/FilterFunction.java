package dev.millrace.api.functions;

/** Says which records to keep. */
@FunctionalInterface
public interface FilterFunction<T> extends Function {
  boolean filter(T value) throws Exception;
}
