package dev.millrace.api.functions.co;

import dev.millrace.api.functions.AbstractRichFunction;

/** A {@link CoMapFunction} with a life cycle and a runtime context. */
public abstract class RichCoMapFunction<A, B, O> extends AbstractRichFunction
    implements CoMapFunction<A, B, O> {}
