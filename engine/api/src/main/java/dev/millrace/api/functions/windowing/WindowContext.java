package dev.millrace.api.functions.windowing;

import dev.millrace.api.state.KeyedStateStore;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.windows.Window;

/** What a window's process function can ask. */
public interface WindowContext<W extends Window> {
  W window();

  long currentProcessingTime();

  long currentWatermark();

  /** State for this key and window. The function clears it in its {@code clear}. */
  KeyedStateStore windowState();

  /** State for this key. */
  KeyedStateStore globalState();

  <X> void output(OutputTag<X> tag, X value);
}
