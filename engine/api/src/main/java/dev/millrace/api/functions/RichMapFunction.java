package dev.millrace.api.functions;

/** A {@link MapFunction} with a life cycle and a runtime context. */
public abstract class RichMapFunction<T, O> extends AbstractRichFunction
    implements MapFunction<T, O> {}
