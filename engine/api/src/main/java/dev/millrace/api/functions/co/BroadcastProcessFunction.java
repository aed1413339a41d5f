package dev.millrace.api.functions.co;

import dev.millrace.api.util.Collector;

/** Handles a stream together with one that every subtask sees whole. */
public abstract class BroadcastProcessFunction<A, B, O> extends BaseBroadcastProcessFunction {
  public abstract void processElement(A value, ReadOnlyContext context, Collector<O> out)
      throws Exception;

  public abstract void processBroadcastElement(B value, Context context, Collector<O> out)
      throws Exception;

  @SuppressWarnings("SameNameButDifferent")
  public abstract class Context extends BaseBroadcastProcessFunction.Context {}

  @SuppressWarnings("SameNameButDifferent")
  public abstract class ReadOnlyContext extends BaseBroadcastProcessFunction.ReadOnlyContext {}
}
