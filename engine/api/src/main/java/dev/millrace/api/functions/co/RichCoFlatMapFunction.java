package dev.millrace.api.functions.co;

import dev.millrace.api.functions.AbstractRichFunction;

/** A {@link CoFlatMapFunction} with a life cycle and a runtime context. */
public abstract class RichCoFlatMapFunction<A, B, O> extends AbstractRichFunction
    implements CoFlatMapFunction<A, B, O> {}
