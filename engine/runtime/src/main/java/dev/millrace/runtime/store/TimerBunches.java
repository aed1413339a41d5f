package dev.millrace.runtime.store;

import java.util.Arrays;

/**
 * The hashes of timers, in bunches that share a time, so that a heap has to order only the bunches.
 * A bunch is a chain of links, and is named by its first. One time may have several bunches.
 */
final class TimerBunches {
  /** Link 0 stays unused. */
  private static final int NONE = 0;

  private static final int MIN_CAPACITY = 16;
  private static final int NEVER_SPARSE = 4096;
  private static final int LINKS_PER_RECENT = 4;
  private static final int MOST_RECENT = 1 << 14;

  /** Each is a hash in the upper half, and the next link in the lower. */
  private long[] links = new long[MIN_CAPACITY];

  private int used = 1;
  private int firstFree;
  private int size;

  /** The bunches that a timer can join, by a hash of their time. */
  private int[] recent = new int[MIN_CAPACITY / LINKS_PER_RECENT];

  private long[] recentTimes = new long[recent.length];

  int size() {
    return size;
  }

  long sizeInBytes() {
    return (long) links.length * Long.BYTES + (long) recent.length * (Integer.BYTES + Long.BYTES);
  }

  /** The larger array, if it will soon be needed beside the present one. */
  long headroomBytes() {
    return size > links.length / 16 * 15 ? (long) links.length * Long.BYTES * 3 / 2 : 0;
  }

  boolean isSparse() {
    return size < links.length / 16 && links.length > NEVER_SPARSE;
  }

  /** Tells whether it found a bunch of this time to add to. */
  boolean join(long time, int hash) {
    int place = place(time);
    int bunch = recent[place];
    if (bunch == NONE || recentTimes[place] != time) {
      return false;
    }
    addTo(bunch, hash);
    return true;
  }

  /** Returns a new bunch. */
  int begin(long time, int hash) {
    int bunch = allocate(link(hash, NONE));
    recent[place(time)] = bunch;
    recentTimes[place(time)] = time;
    return bunch;
  }

  int first(int bunch) {
    return (int) (links[bunch] >>> Integer.SIZE);
  }

  /** Tells whether that was the bunch's last. */
  boolean removeFirst(long time, int bunch) {
    int second = (int) links[bunch];
    if (second != NONE) {
      links[bunch] = links[second];
      free(second);
      return false;
    }
    if (recent[place(time)] == bunch) {
      recent[place(time)] = NONE;
    }
    free(bunch);
    return true;
  }

  /** Returns the copy. */
  int copyTo(TimerBunches target, long time, int bunch) {
    int copy = target.begin(time, first(bunch));
    for (int at = (int) links[bunch]; at != NONE; at = (int) links[at]) {
      target.addTo(copy, first(at));
    }
    return copy;
  }

  /** The first stays first, since a caller may have looked at it. */
  private void addTo(int bunch, int hash) {
    int added = allocate(link(hash, (int) links[bunch]));
    links[bunch] = link(first(bunch), added);
  }

  private int allocate(long link) {
    int at = firstFree;
    if (at != NONE) {
      firstFree = (int) links[at];
    } else {
      if (used == links.length) {
        grow();
      }
      at = used++;
    }
    links[at] = link;
    size++;
    return at;
  }

  private void free(int at) {
    links[at] = firstFree;
    firstFree = at;
    size--;
  }

  private void grow() {
    links = Arrays.copyOf(links, used + used / 2);
    int wanted = Math.min(MOST_RECENT, Integer.highestOneBit(links.length / LINKS_PER_RECENT));
    if (wanted > recent.length) {
      recent = new int[wanted];
      recentTimes = new long[wanted];
    }
  }

  private int place(long time) {
    return (int) ((time * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(recent.length - 1));
  }

  private static long link(int hash, int next) {
    return (long) hash << Integer.SIZE | next;
  }
}
