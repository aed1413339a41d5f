package dev.millrace.connectors.parquet;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;

/** The distinct values of a chunk, end to end in the encoding PLAIN. */
final class Dictionary {
  /** A candidate is written here, and taken back if it is known. */
  final ByteWriter bytes = new ByteWriter();

  /** Where each value begins, and where the last ends. */
  private int[] starts = new int[17];

  /** The hash in the upper half and the index plus one in the lower; zero for a free slot. */
  private long[] slots = new long[32];

  private int count;

  int count() {
    return count;
  }

  int start(int index) {
    return starts[index];
  }

  long memoryBytes() {
    return bytes.size() + (long) Long.BYTES * slots.length + (long) Integer.BYTES * starts.length;
  }

  /** The index of the value that has just been written. */
  int intern() {
    int from = starts[count];
    int to = bytes.size();
    byte[] data = bytes.reserve(Long.BYTES);
    int hash = hash(data, from, to);
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int index = (int) slots[slot] - 1;
      if ((int) (slots[slot] >>> Integer.SIZE) == hash
          && Arrays.equals(data, starts[index], starts[index + 1], data, from, to)) {
        bytes.setSize(from);
        return index;
      }
    }
    slots[slot] = (long) hash << Integer.SIZE | ++count;
    starts[count] = to;
    if (count == slots.length / 2) {
      grow();
    }
    return count - 1;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    starts = Arrays.copyOf(starts, old.length + 1);
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }

  private static int hash(byte[] data, int from, int to) {
    long hash = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Words.getLong(data, at) << (Byte.SIZE * Math.max(0, at + Long.BYTES - to));
      hash = (hash ^ word ^ word >>> Integer.SIZE) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return (int) (hash >>> Integer.SIZE);
  }
}
