package dev.millrace.api.functions.windowing;

import dev.millrace.api.functions.AbstractRichFunction;
import dev.millrace.api.windowing.windows.Window;

/** A {@link WindowFunction} with a life cycle and a runtime context. */
public abstract class RichWindowFunction<I, O, K, W extends Window> extends AbstractRichFunction
    implements WindowFunction<I, O, K, W> {}
