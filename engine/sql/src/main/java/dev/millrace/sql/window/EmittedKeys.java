package dev.millrace.sql.window;

import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueTable;

/**
 * The keys that the latest window was emitted for. Shared slices outlive their first window, and in
 * processing time no restored watermark tells how far each key's former subtask had come.
 */
final class EmittedKeys {
  private final Slices<ValueTable> windows;
  private final boolean needed;

  EmittedKeys(StateStore store, boolean needed) {
    this.windows = store.valueSlices("emitted");
    this.needed = needed;
  }

  /** Records that a key's window is emitted; false if it, or a later one, already was. */
  boolean claim(Key key, long end) {
    if (!needed) {
      return true;
    }
    for (long at = windows.ceiling(end); at != Slices.NONE; at = windows.ceiling(at + 1)) {
      if (windows.getOrCreate(at).seek(key)) {
        return false;
      }
    }
    ValueTable keys = windows.getOrCreate(end);
    keys.seek(key);
    keys.edit(0);
    return true;
  }

  void forgetThrough(long end) {
    if (needed) {
      windows.dropThrough(end);
    }
  }
}
