package dev.millrace.runtime.stream.window;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.stream.state.Locator;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the folds, or the lists' tails, of tumbling or sliding windows in one table for each
 * window, named by its last millisecond. Overlapping windows share nothing: Flink merges
 * accumulators only for sessions, so a user's {@code merge} need not work, and a reduction may
 * depend on the order of its records.
 */
final class WindowTables implements Locator {
  /** Takes the keys of a window. */
  interface Visitor {
    void visit(Key key) throws Exception;
  }

  private final RecentSlices<ValueTable> windows;
  private @Nullable ValueTable current;
  private boolean closing;
  private boolean sweeping;
  private boolean sweptIsGone;

  WindowTables(Slices<ValueTable> slices) {
    windows = new RecentSlices<>(slices);
  }

  @Override
  public boolean seek(Key key, Bytes namespace) {
    if (sweeping) {
      return !sweptIsGone;
    }
    current = windows.getOrCreate(Namespaces.end(namespace) - 1);
    return current.seek(key);
  }

  @Override
  public ValueCursor cursor() {
    return Objects.requireNonNull(current);
  }

  @Override
  public void remove() {
    sweptIsGone = true;
    if (!closing) {
      cursor().remove();
    }
  }

  /**
   * Clears a window whose table is about to be dropped, which is cheaper than removing each key.
   */
  void close(Runnable clearing) {
    closing = true;
    try {
      clearing.run();
    } finally {
      closing = false;
    }
  }

  /** The last millisecond of the first window that reaches a time, or {@link Slices#NONE}. */
  long firstFrom(long time) {
    return windows.ceiling(time);
  }

  /** Stands on each key of a window in turn. Meanwhile, no other entry here may be sought. */
  void sweep(long window, Visitor visitor) throws Exception {
    ValueTable table = windows.getOrCreate(window);
    current = table;
    sweeping = true;
    try {
      for (table.scan(); table.next(); ) {
        sweptIsGone = false;
        visitor.visit(table.key());
      }
    } finally {
      sweeping = false;
    }
  }

  @Override
  public void forEachEntry(Consumer<Key> action) {
    for (long window = windows.ceiling(Long.MIN_VALUE);
        window != Slices.NONE;
        window = windows.ceiling(window + 1)) {
      current = windows.getOrCreate(window);
      new InValues(current).forEachEntry(action);
    }
  }

  void prefetch(Keys keys, int from, int to) {
    windows.prefetch(keys, from, to);
  }

  /** Drops the windows that hold no later time. */
  void dropThrough(long time) {
    windows.dropThrough(time);
    current = null;
  }
}
