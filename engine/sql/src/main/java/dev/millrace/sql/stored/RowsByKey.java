package dev.millrace.sql.stored;

import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import java.util.Arrays;

/** Groups the rows of a batch by key, so that the state of each such partition is visited once. */
public class RowsByKey {
  private final Key view = new Key();
  private Keys keys = new Keys();
  private int[] slots = new int[0];
  private int[] firstRows = new int[0];
  private int[] lastRows = new int[0];
  private int[] nextRows = new int[0];
  private int[] members = new int[0];
  private int size;

  /** Takes a key for each row. */
  public final void load(Keys ofRows) {
    keys = ofRows;
    int capacity = Integer.highestOneBit(keys.size()) * 4;
    if (slots.length < capacity) {
      slots = new int[capacity];
      firstRows = new int[capacity / 2];
      lastRows = new int[capacity / 2];
      nextRows = new int[capacity / 2];
      members = new int[capacity / 2];
    }
    Arrays.fill(slots, 0, capacity, -1);
    size = 0;
    // The low bits of a hash choose the subtask, so they vary little here.
    int shift = Integer.numberOfLeadingZeros(capacity - 1);
    for (int row = 0; row < keys.size(); row++) {
      int slot = keys.hash(row) >>> shift;
      while (slots[slot] >= 0 && !isIn(row, slots[slot])) {
        slot = (slot + 1) & (capacity - 1);
      }
      if (slots[slot] < 0) {
        slots[slot] = size;
        firstRows[size++] = row;
      } else {
        nextRows[lastRows[slots[slot]]] = row;
      }
      lastRows[slots[slot]] = row;
      nextRows[row] = -1;
    }
  }

  /** One for each row. */
  public final Keys keys() {
    return keys;
  }

  /** How many partitions the batch has. They are numbered in order of their first rows. */
  public final int size() {
    return size;
  }

  /** Valid until the next call. */
  public final Key key(int partition) {
    Key key = keys.get(firstRows[partition]);
    return view.point(key.array(), key.offset(), key.length(), key.hash());
  }

  public final int firstRow(int partition) {
    return firstRows[partition];
  }

  /** Lists a partition's rows, in order, at the start of {@link #members}; returns how many. */
  public final int list(int partition) {
    int count = 0;
    for (int row = firstRows[partition]; row >= 0; row = nextRows[row]) {
      members[count++] = row;
    }
    return count;
  }

  /** The caller may overwrite it. */
  public final int[] members() {
    return members;
  }

  private boolean isIn(int row, int partition) {
    if (keys.hash(row) != keys.hash(firstRows[partition])) {
      return false;
    }
    Key known = key(partition);
    Key key = keys.get(row);
    return known.length() == key.length()
        && Words.equal(known.array(), known.offset(), key.array(), key.offset(), key.length());
  }
}
