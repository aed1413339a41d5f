package dev.millrace.api.functions.windowing;

import dev.millrace.api.functions.AbstractRichFunction;
import dev.millrace.api.windowing.windows.Window;

/** An {@link AllWindowFunction} with a life cycle and a runtime context. */
public abstract class RichAllWindowFunction<I, O, W extends Window> extends AbstractRichFunction
    implements AllWindowFunction<I, O, W> {}
