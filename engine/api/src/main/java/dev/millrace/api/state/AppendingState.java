package dev.millrace.api.state;

import org.jspecify.annotations.Nullable;

/** State to which values are added. */
public interface AppendingState<I, O> extends State {
  @Nullable O get() throws Exception;

  void add(I value) throws Exception;
}
