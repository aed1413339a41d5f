package dev.millrace.api.functions;

/** Makes one result of each matching pair. */
@FunctionalInterface
public interface JoinFunction<A, B, O> extends Function {
  O join(A first, B second) throws Exception;
}
