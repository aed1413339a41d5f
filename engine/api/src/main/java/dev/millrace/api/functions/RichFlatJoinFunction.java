package dev.millrace.api.functions;

/** A {@link FlatJoinFunction} with a life cycle and a runtime context. */
public abstract class RichFlatJoinFunction<A, B, O> extends AbstractRichFunction
    implements FlatJoinFunction<A, B, O> {}
