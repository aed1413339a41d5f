package dev.millrace.api.functions;

/** A {@link FilterFunction} with a life cycle and a runtime context. */
public abstract class RichFilterFunction<T> extends AbstractRichFunction
    implements FilterFunction<T> {}
