package dev.millrace.api.state;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One value. */
public interface ValueState<T> extends State {
  /** Null if there is none. */
  @Nullable T value() throws IOException;

  void update(@Nullable T value) throws IOException;
}
