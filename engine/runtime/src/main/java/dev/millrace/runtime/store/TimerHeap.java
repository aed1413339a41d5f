package dev.millrace.runtime.store;

import java.util.Arrays;

/** A four-way min-heap of times, each with a hash that leads to its timer. */
final class TimerHeap {
  private static final int WAYS = 4;
  private static final int MIN_CAPACITY = 8;

  private long[] times = new long[MIN_CAPACITY];
  private int[] hashes = new int[MIN_CAPACITY];
  private int size;

  int size() {
    return size;
  }

  long sizeInBytes() {
    return (long) times.length * (Long.BYTES + Integer.BYTES);
  }

  long firstTime() {
    return times[0];
  }

  int firstHash() {
    return hashes[0];
  }

  void add(long time, int hash) {
    if (size == times.length) {
      resize(size + size / 2);
    }
    int at = size++;
    while (at > 0 && times[(at - 1) / WAYS] > time) {
      int parent = (at - 1) / WAYS;
      set(at, times[parent], hashes[parent]);
      at = parent;
    }
    set(at, time, hash);
  }

  void removeFirst() {
    long time = times[--size];
    int at = 0;
    for (int child = 1; child < size; child = WAYS * at + 1) {
      int least = child;
      for (int other = Math.min(child + WAYS, size) - 1; other > child; other--) {
        least = times[other] < times[least] ? other : least;
      }
      if (times[least] >= time) {
        break;
      }
      set(at, times[least], hashes[least]);
      at = least;
    }
    set(at, time, hashes[size]);
    if (size < times.length / 8 && times.length > 32 * MIN_CAPACITY) {
      resize(times.length / 2);
    }
  }

  private void set(int at, long time, int hash) {
    times[at] = time;
    hashes[at] = hash;
  }

  private void resize(int capacity) {
    times = Arrays.copyOf(times, capacity);
    hashes = Arrays.copyOf(hashes, capacity);
  }
}
