package dev.millrace.api.functions;

/** A {@link JoinFunction} with a life cycle and a runtime context. */
public abstract class RichJoinFunction<A, B, O> extends AbstractRichFunction
    implements JoinFunction<A, B, O> {}
