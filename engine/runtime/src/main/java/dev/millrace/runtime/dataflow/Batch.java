package dev.millrace.runtime.dataflow;

import java.util.Arrays;

/** Records that move together. Nobody changes a batch once it is emitted, so it can be shared. */
public interface Batch {
  /** The number of records at which a batch counts as full. */
  int TARGET_SIZE = 2048;

  int size();

  /** How many records of this kind should wait in one channel at most, however fast it is. */
  default int mostQueued() {
    return Integer.MAX_VALUE;
  }

  /** The records at the first {@code count} positions, in that order. */
  Batch select(int[] positions, int count);

  /** The records from {@code from} up to but not including {@code to}. */
  default Batch slice(int from, int to) {
    if (from == 0 && to == size()) {
      return this;
    }
    int[] positions = new int[to - from];
    Arrays.setAll(positions, i -> from + i);
    return select(positions, positions.length);
  }
}
