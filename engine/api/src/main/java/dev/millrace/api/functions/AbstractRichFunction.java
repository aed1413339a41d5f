package dev.millrace.api.functions;

import org.jspecify.annotations.Nullable;

/** The base of rich functions, which keeps the runtime context. */
public abstract class AbstractRichFunction implements RichFunction {
  private transient @Nullable RuntimeContext runtimeContext;

  @Override
  public void open(OpenContext context) throws Exception {}

  @Override
  public void close() throws Exception {}

  @Override
  public RuntimeContext getRuntimeContext() {
    if (runtimeContext == null) {
      throw new IllegalStateException("There is no runtime context yet. Ask for it in open().");
    }
    return runtimeContext;
  }

  @Override
  public void setRuntimeContext(RuntimeContext context) {
    runtimeContext = context;
  }
}
