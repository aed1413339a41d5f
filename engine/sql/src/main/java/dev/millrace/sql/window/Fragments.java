package dev.millrace.sql.window;

import dev.millrace.runtime.state.Key;
import dev.millrace.sql.aggregate.function.GroupTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The pieces of sessions that a run of rows makes among itself, numbered from 0, by key. */
final class Fragments {
  private static final int NONE = -1;

  private final GroupTable keys = new GroupTable();
  private int size;
  private long[] starts = new long[16];
  private long[] ends = new long[16];

  // Each key's fragments form a list.
  private int[] firstOfKey = new int[16];
  private int[] next = new int[16];

  /** Adds a row's span, and returns its fragment. Fragments of a key may come to overlap. */
  int add(Key key, long start, long end) {
    int known = keys.size();
    int id = keys.findOrAdd(key, 0);
    int latest = id == known ? NONE : firstOfKey[id];
    if (latest != NONE && start <= ends[latest] && end >= starts[latest]) {
      starts[latest] = Math.min(starts[latest], start);
      ends[latest] = Math.max(ends[latest], end);
      return latest;
    }
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
      next = Arrays.copyOf(next, 2 * size);
      firstOfKey = Arrays.copyOf(firstOfKey, 2 * size);
    }
    starts[size] = start;
    ends[size] = end;
    next[size] = latest;
    firstOfKey[id] = size;
    return size++;
  }

  int size() {
    return size;
  }

  GroupTable keys() {
    return keys;
  }

  /** Sorts a key's fragments by start, and returns the first. */
  int earliest(int key) {
    int first = firstOfKey[key];
    if (next[first] == NONE) {
      return first;
    }
    List<Integer> fragments = new ArrayList<>();
    for (int fragment = first; fragment != NONE; fragment = next[fragment]) {
      fragments.add(fragment);
    }
    fragments.sort(Comparator.comparingLong(this::start));
    for (int i = 0; i < fragments.size(); i++) {
      next[fragments.get(i)] = i + 1 < fragments.size() ? fragments.get(i + 1) : NONE;
    }
    firstOfKey[key] = fragments.get(0);
    return firstOfKey[key];
  }

  /** The key's next fragment; negative after its last. */
  int next(int fragment) {
    return next[fragment];
  }

  long start(int fragment) {
    return starts[fragment];
  }

  long end(int fragment) {
    return ends[fragment];
  }

  void clear() {
    keys.clear();
    size = 0;
  }
}
