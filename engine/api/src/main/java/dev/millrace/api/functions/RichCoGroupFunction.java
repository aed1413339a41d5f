package dev.millrace.api.functions;

/** A {@link CoGroupFunction} with a life cycle and a runtime context. */
public abstract class RichCoGroupFunction<A, B, O> extends AbstractRichFunction
    implements CoGroupFunction<A, B, O> {}
