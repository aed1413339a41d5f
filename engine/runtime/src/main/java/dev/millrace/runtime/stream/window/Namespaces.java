package dev.millrace.runtime.stream.window;

import dev.millrace.api.windowing.windows.GlobalWindow;
import dev.millrace.api.windowing.windows.TimeWindow;
import dev.millrace.api.windowing.windows.Window;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;

/** A window as the namespace of its state and timers. */
final class Namespaces {
  private static final Bytes GLOBAL = Bytes.of(new byte[1]);

  private Namespaces() {}

  static Bytes of(Window window) {
    if (!(window instanceof TimeWindow time)) {
      return GLOBAL;
    }
    byte[] bytes = new byte[2 * Long.BYTES];
    Words.setLong(bytes, 0, time.getStart());
    Words.setLong(bytes, Long.BYTES, time.getEnd());
    return Bytes.of(bytes);
  }

  /** The end of a {@link TimeWindow}. */
  static long end(Bytes namespace) {
    return Words.getLong(namespace.array(), namespace.offset() + Long.BYTES);
  }

  static Window window(Bytes namespace) {
    if (namespace.length() == GLOBAL.length()) {
      return GlobalWindow.get();
    }
    return new TimeWindow(Words.getLong(namespace.array(), namespace.offset()), end(namespace));
  }
}
