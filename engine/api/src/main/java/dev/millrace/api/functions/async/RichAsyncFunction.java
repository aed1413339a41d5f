package dev.millrace.api.functions.async;

import dev.millrace.api.functions.AbstractRichFunction;

/** A {@link AsyncFunction} with a life cycle and a runtime context. */
public abstract class RichAsyncFunction<T, O> extends AbstractRichFunction
    implements AsyncFunction<T, O> {}
