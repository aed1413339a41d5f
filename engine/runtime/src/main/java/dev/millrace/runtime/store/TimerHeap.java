package dev.millrace.runtime.store;

import java.util.Arrays;

/**
 * A four-way min-heap of times, each with the hashes that lead to its timers. The first few can
 * wait in a line before it, where they can be seen ahead.
 */
final class TimerHeap {
  private static final int WAYS = 4;
  private static final int MIN_CAPACITY = 8;
  private static final int LINE = 64;

  private long[] times = new long[MIN_CAPACITY];
  private int[] bunches = new int[MIN_CAPACITY];
  private int size;
  private TimerBunches hashes = new TimerBunches();
  private final long[] lineTimes = new long[LINE];
  private final int[] lineHashes = new int[LINE];
  private int lineStart;
  private int lineEnd;

  int size() {
    return hashes.size() + lineEnd - lineStart;
  }

  long sizeInBytes() {
    return heapBytes() + hashes.sizeInBytes();
  }

  private long heapBytes() {
    return (long) times.length * (Long.BYTES + Integer.BYTES);
  }

  /** The larger arrays, if they will soon be needed beside the present ones. */
  long headroomBytes() {
    return (size > times.length / 16 * 15 ? heapBytes() * 3 / 2 : 0) + hashes.headroomBytes();
  }

  long firstTime() {
    return isLineFirst() ? lineTimes[lineStart] : times[0];
  }

  int firstHash() {
    return isLineFirst() ? lineHashes[lineStart] : hashes.first(bunches[0]);
  }

  /** If the line is empty, fills it with what is due, and tells with how many. */
  int lineUp(long now) {
    if (lineStart < lineEnd) {
      return 0;
    }
    lineStart = 0;
    for (lineEnd = 0; lineEnd < LINE && size > 0 && times[0] <= now; lineEnd++) {
      lineTimes[lineEnd] = times[0];
      lineHashes[lineEnd] = hashes.first(bunches[0]);
      removeTop();
    }
    return lineEnd;
  }

  long linedUpTime(int place) {
    return lineTimes[place];
  }

  int[] linedUpHashes() {
    return lineHashes;
  }

  void add(long time, int hash) {
    if (!hashes.join(time, hash)) {
      insert(time, hashes.begin(time, hash));
    }
  }

  private void insert(long time, int bunch) {
    if (size == times.length) {
      resize(size + size / 2);
    }
    int at = size++;
    while (at > 0 && times[(at - 1) / WAYS] > time) {
      int parent = (at - 1) / WAYS;
      set(at, times[parent], bunches[parent]);
      at = parent;
    }
    set(at, time, bunch);
  }

  void removeFirst() {
    if (isLineFirst()) {
      lineStart++;
    } else {
      removeTop();
    }
  }

  private boolean isLineFirst() {
    return lineStart < lineEnd && (size == 0 || lineTimes[lineStart] <= times[0]);
  }

  private void removeTop() {
    if (hashes.removeFirst(times[0], bunches[0])) {
      removeTopBunch();
    }
    if (hashes.isSparse()) {
      TimerBunches old = hashes;
      hashes = new TimerBunches();
      for (int i = 0; i < size; i++) {
        bunches[i] = old.copyTo(hashes, times[i], bunches[i]);
      }
    }
  }

  private void removeTopBunch() {
    long time = times[--size];
    int at = 0;
    for (int child = 1; child < size; child = WAYS * at + 1) {
      // Written so that it needs no branch, which would be guessed wrong half the time.
      int second = Math.min(child + 1, size - 1);
      int third = Math.min(child + 2, size - 1);
      int fourth = Math.min(child + 3, size - 1);
      int least = earlier(earlier(child, second), earlier(third, fourth));
      if (times[least] >= time) {
        break;
      }
      set(at, times[least], bunches[least]);
      at = least;
    }
    set(at, time, bunches[size]);
    if (size < times.length / 8 && times.length > 32 * MIN_CAPACITY) {
      resize(times.length / 2);
    }
  }

  private int earlier(int first, int second) {
    long a = times[first];
    long b = times[second];
    long difference = b - a;
    int secondWins = (int) ((difference ^ ((b ^ a) & (difference ^ b))) >> 63);
    return first ^ ((first ^ second) & secondWins);
  }

  private void set(int at, long time, int bunch) {
    times[at] = time;
    bunches[at] = bunch;
  }

  private void resize(int capacity) {
    times = Arrays.copyOf(times, capacity);
    bunches = Arrays.copyOf(bunches, capacity);
  }
}
