package dev.millrace.runtime.store;

/**
 * A few removed records whose space may be used again at once. It is likely to be in the
 * processor's cache, and a table whose keys come and go then has nothing to compact.
 */
final class Vacancies {
  private static final int MOST = 64;

  private final int[] addresses = new int[MOST];
  private final int[] sizes = new int[MOST];
  private int count;

  /** The older half is forgotten when there are too many. */
  void add(int address, int size) {
    if (count == MOST) {
      count = MOST / 2;
      System.arraycopy(addresses, count, addresses, 0, count);
      System.arraycopy(sizes, count, sizes, 0, count);
    }
    addresses[count] = address;
    sizes[count++] = size;
  }

  /** A record of just this size, or {@link Records#NONE}. */
  int take(int size) {
    for (int i = count - 1; i >= 0; i--) {
      if (sizes[i] == size) {
        int address = addresses[i];
        addresses[i] = addresses[--count];
        sizes[i] = sizes[count];
        return address;
      }
    }
    return Records.NONE;
  }

  void clear() {
    count = 0;
  }
}
