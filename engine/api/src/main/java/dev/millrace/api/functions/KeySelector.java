package dev.millrace.api.functions;

/** Gives a record's key, the same one each time. */
@FunctionalInterface
public interface KeySelector<T, K> extends Function {
  K getKey(T value) throws Exception;
}
