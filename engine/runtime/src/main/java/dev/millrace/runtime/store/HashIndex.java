package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;

/**
 * Finds records by hash, with linear probing. A slot holds the hash beside the address, so a miss
 * and a resize read no record.
 */
final class HashIndex {
  private static final int MIN_SLOTS = 4;

  /** Fewer entries stay in the processor's cache by themselves. */
  private static final int CACHED_ENTRIES = 4096;

  private static final int MOST_TOUCHED_BYTES = 4 * Records.CACHE_LINE;
  private static final int RECENT_SLOTS = 1024;

  /** More keys at once would push each other out of the recent slots. */
  private static final int MOST_REMEMBERED = RECENT_SLOTS / 8;

  private static final long[] NOTHING_RECENT = new long[1];

  private long[] slots = new long[MIN_SLOTS];
  private int shift = Integer.numberOfLeadingZeros(MIN_SLOTS - 1);
  private int size;

  /** Copies of the slots that were touched lately, by the last bits of their hashes. */
  private long[] recent = NOTHING_RECENT;

  /** Keeps the compiler from dropping the reads of {@link #touch}. */
  @SuppressWarnings("unused")
  private long touched;

  int size() {
    return size;
  }

  long sizeInBytes() {
    return ((long) slots.length + recent.length - 1) * Long.BYTES;
  }

  /** The larger array, if it will soon be needed beside the present one. */
  long headroomBytes() {
    return size > slots.length / 16 * 11 ? 2L * slots.length * Long.BYTES : 0;
  }

  int findKey(Records records, Key key) {
    long entry = recent[key.hash() & (recent.length - 1)];
    return entry != 0 && isOf(records, entry, key) ? (int) entry : search(records, key);
  }

  private int search(Records records, Key key) {
    for (int slot = home(key.hash()); slots[slot] != 0; slot = after(slot)) {
      if (isOf(records, slots[slot], key)) {
        return (int) slots[slot];
      }
    }
    return Records.NONE;
  }

  private static boolean isOf(Records records, long entry, Key key) {
    return hashOf(entry) == key.hash()
        && Probe.hasKey(records, (int) entry, key.array(), key.offset(), key.length());
  }

  /**
   * Reads the home slots of some keys, then as much of their records as an average one takes, in
   * loops whose reads do not wait for each other.
   */
  void touch(Arena records, int[] hashes, int from, int to) {
    if (isCached()) {
      return;
    }
    int reach = (int) Math.min(MOST_TOUCHED_BYTES, records.liveBytes() / size);
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += slots[home(hashes[i])];
    }
    boolean remembered = to - from <= MOST_REMEMBERED;
    if (remembered && recent == NOTHING_RECENT) {
      recent = new long[RECENT_SLOTS];
    }
    int[] found = new int[to - from];
    int count = 0;
    for (int i = from; i < to; i++) {
      long entry = slots[firstSlotWith(hashes[i])];
      if (remembered) {
        recent[hashes[i] & (RECENT_SLOTS - 1)] = entry;
      }
      found[count] = (int) entry;
      count += entry == 0 ? 0 : 1;
    }
    touched = sum + records.readAhead(found, count, reach) + records.readMarksAhead(found, count);
  }

  boolean isCached() {
    return size <= CACHED_ENTRIES;
  }

  boolean hasHash(int hash) {
    return slots[firstSlotWith(hash)] != 0;
  }

  /** An empty slot if no entry has this hash. */
  private int firstSlotWith(int hash) {
    int slot = home(hash);
    while (slots[slot] != 0 && hashOf(slots[slot]) != hash) {
      slot = after(slot);
    }
    return slot;
  }

  int findEntry(Records records, int hash, Probe probe) {
    for (int slot = home(hash); slots[slot] != 0; slot = after(slot)) {
      long entry = slots[slot];
      if (hashOf(entry) == hash
          && probe.hasSubkeyOf(records, (int) entry)
          && probe.hasKeyOf(records, (int) entry)) {
        return (int) entry;
      }
    }
    return Records.NONE;
  }

  /** Any record with this hash whose subkey begins with the given word. */
  int findBySubkeyStart(Records records, int hash, long word) {
    for (int slot = home(hash); slots[slot] != 0; slot = after(slot)) {
      if (hashOf(slots[slot]) == hash) {
        int address = (int) slots[slot];
        byte[] page = records.page(address);
        if (Words.getLong(page, records.subkeyOffset(page, Records.offset(address))) == word) {
          return address;
        }
      }
    }
    return Records.NONE;
  }

  void add(int hash, int address) {
    if (++size > slots.length - (slots.length >>> 2)) {
      resize(2 * slots.length);
    }
    place(entry(hash, address));
  }

  void replace(int hash, int address, int replacement) {
    forgetRecent(hash);
    slots[slotOf(hash, address)] = entry(hash, replacement);
  }

  /** Closes the gap by moving later entries back, so that there are no tombstones. */
  void remove(int hash, int address) {
    forgetRecent(hash);
    int mask = slots.length - 1;
    int gap = slotOf(hash, address);
    for (int slot = after(gap); slots[slot] != 0; slot = after(slot)) {
      if (((slot - home(hashOf(slots[slot]))) & mask) >= ((slot - gap) & mask)) {
        slots[gap] = slots[slot];
        gap = slot;
      }
    }
    slots[gap] = 0;
    if (--size < slots.length >>> 4 && slots.length > 16 * MIN_SLOTS) {
      resize(slots.length / 4);
    }
  }

  private void forgetRecent(int hash) {
    if (recent != NOTHING_RECENT) {
      recent[hash & (RECENT_SLOTS - 1)] = 0;
    }
  }

  private int slotOf(int hash, int address) {
    long entry = entry(hash, address);
    for (int slot = home(hash); slots[slot] != 0; slot = after(slot)) {
      if (slots[slot] == entry) {
        return slot;
      }
    }
    throw new IllegalStateException("A key's bytes changed while a state table stood on it");
  }

  private void place(long entry) {
    int slot = home(hashOf(entry));
    while (slots[slot] != 0) {
      slot = after(slot);
    }
    slots[slot] = entry;
  }

  private void resize(int capacity) {
    long[] old = slots;
    slots = new long[capacity];
    shift = Integer.numberOfLeadingZeros(capacity - 1);
    for (long entry : old) {
      if (entry != 0) {
        place(entry);
      }
    }
  }

  /** A subtask sees only the hashes of its own key groups, so they are mixed again. */
  private int home(int hash) {
    return (hash * 0x9E3779B9) >>> shift;
  }

  private int after(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private static long entry(int hash, int address) {
    return (long) hash << Integer.SIZE | address;
  }

  private static int hashOf(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }
}
