package dev.millrace.runtime.snapshot;

import java.io.IOException;
import java.util.List;

/** Merges cursors. Of entries with one sort key, it shows that of the last cursor in the list. */
class MergedCursor extends EntryCursor {
  private final EntryCursor[] sources;

  /** The positions in {@link #sources} of those that stand on an entry, as a binary heap. */
  private final int[] heap;

  private int size;
  private boolean started;
  private boolean backward;

  MergedCursor(List<? extends EntryCursor> oldestFirst) {
    sources = oldestFirst.toArray(new EntryCursor[0]);
    heap = new int[sources.length];
  }

  @Override
  public final boolean next() throws IOException {
    if (!started) {
      restart(false);
      for (int source = 0; source < sources.length; source++) {
        if (sources[source].next()) {
          enlist(source);
        }
      }
      return start();
    }
    while (size > 0) {
      if (!sources[heap[0]].next()) {
        heap[0] = heap[--size];
      }
      siftDown(0);
      if (size > 0 && sources[heap[0]].compareTo(sortKey.array(), sortKey.size()) != 0) {
        break;
      }
    }
    return show();
  }

  /** Followed by {@link #enlist} for each source that stands on an entry, and {@link #start}. */
  final void restart(boolean descending) {
    started = true;
    backward = descending;
    size = 0;
  }

  final void enlist(int source) {
    heap[size++] = source;
  }

  final boolean start() {
    for (int at = size / 2 - 1; at >= 0; at--) {
      siftDown(at);
    }
    return show();
  }

  private boolean show() {
    if (size == 0) {
      return false;
    }
    EntryCursor first = sources[heap[0]];
    sortKey.reset().write(first.sortKey.array(), 0, first.sortKey.size());
    value = first.value;
    valueOffset = first.valueOffset;
    valueLength = first.valueLength;
    stamp = first.stamp;
    removed = first.removed;
    vanished = first.vanished;
    return true;
  }

  private void siftDown(int from) {
    int at = from;
    for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
      int least = child + 1 < size && precedes(heap[child + 1], heap[child]) ? child + 1 : child;
      if (!precedes(heap[least], heap[at])) {
        return;
      }
      int moved = heap[at];
      heap[at] = heap[least];
      heap[least] = moved;
      at = least;
    }
  }

  private boolean precedes(int left, int right) {
    int order =
        sources[left].compareTo(sources[right].sortKey.array(), sources[right].sortKey.size());
    return order == 0 ? left > right : (order < 0) != backward;
  }
}
