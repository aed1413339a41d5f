package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.snapshot.EntryCursor;
import dev.millrace.runtime.snapshot.SortKeys;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import java.util.Arrays;

/** Reads records in the order of a state file. It takes eight bytes for each. */
final class SortedRecords extends EntryCursor {
  private static final int ADDRESS_BITS = 31;
  private static final int FETCHED_AT_ONCE = 32;

  private final Records records;
  private final SortKeys sortKeys;
  private final boolean timers;
  private final Key key = new Key();

  /** Each record's key group, rank and address. */
  private final long[] order;

  private boolean stamped;
  private int count;
  private int next;

  /** Keeps the compiler from dropping the reads of {@link #touchNext}. */
  @SuppressWarnings("unused")
  private int touched;

  SortedRecords(ChosenRecords chosen, SortKeys sortKeys, boolean timers, int maxParallelism) {
    this.records = chosen.records();
    this.sortKeys = sortKeys;
    this.timers = timers;
    chosen.forEach(address -> count++);
    order = new long[count];
    count = 0;
    chosen.forEach(
        address -> {
          int hash = records.keyHash(address);
          long group = KeyGroupRange.keyGroup(hash, maxParallelism);
          long place = group << Short.SIZE | (timers ? 0 : SortKeys.rank(hash));
          order[count++] = place << ADDRESS_BITS | address;
        });
    Arrays.sort(order);
    long[] spare = {};
    for (int from = 0, to = 1; to <= count; to++) {
      if (to == count || order[to] >>> ADDRESS_BITS != order[from] >>> ADDRESS_BITS) {
        spare = spare.length < (to - from) / 2 ? new long[(to - from) / 2] : spare;
        sortTies(from, to, spare);
        from = to;
      }
    }
  }

  SortedRecords withStamps(boolean recordsHaveThem) {
    stamped = recordsHaveThem;
    return this;
  }

  SortedRecords asRemovals(long stampOfAll) {
    removed = true;
    stamp = stampOfAll;
    return this;
  }

  /** Passes over the timers that are earlier than a time. */
  SortedRecords from(long time) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (!timers || Timers.timeOf(records, addressOf(order[i])) >= time) {
        order[kept++] = order[i];
      }
    }
    count = kept;
    return this;
  }

  @Override
  public boolean next() {
    if (next == count) {
      return false;
    }
    if (next % FETCHED_AT_ONCE == 0) {
      touchNext();
    }
    int address = addressOf(order[next++]);
    int at = Records.offset(address);
    value = records.page(address);
    key.point(value, records.keyOffset(value, at), records.keyLength(value, at));
    sortKeys.of(
        key, value, records.subkeyOffset(value, at), records.subkeyLength(value, at), sortKey);
    valueOffset = records.valueOffset(value, at);
    valueLength = records.valueLength(value, at);
    if (stamped) {
      stamp = records.stamp(address);
    }
    return true;
  }

  /** The records lie all over the memory, and the reads of this loop do not wait for each other. */
  private void touchNext() {
    int sum = 0;
    for (int i = next; i < Math.min(count, next + FETCHED_AT_ONCE); i++) {
      byte[] page = records.page(addressOf(order[i]));
      int at = Records.offset(addressOf(order[i]));
      sum += page[at] + page[Math.min(page.length - 1, at + Records.CACHE_LINE)];
    }
    touched = sum;
  }

  /**
   * A merge sort, since the library sorts no numbers by a comparator. Ties mostly come in order.
   */
  private void sortTies(int from, int to, long[] spare) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sortTies(from, middle, spare);
    sortTies(middle, to, spare);
    if (compare(order[middle - 1], order[middle]) > 0) {
      System.arraycopy(order, from, spare, 0, middle - from);
      for (int left = 0, right = middle, at = from; left < middle - from; at++) {
        order[at] =
            right == to || compare(spare[left], order[right]) < 0 ? spare[left++] : order[right++];
      }
    }
  }

  private int compare(long leftPlace, long rightPlace) {
    byte[] left = records.page(addressOf(leftPlace));
    byte[] right = records.page(addressOf(rightPlace));
    int leftAt = Records.offset(addressOf(leftPlace));
    int rightAt = Records.offset(addressOf(rightPlace));
    if (timers) {
      int byTime =
          Long.compareUnsigned(
              Long.reverseBytes(Words.getLong(left, records.subkeyOffset(left, leftAt))),
              Long.reverseBytes(Words.getLong(right, records.subkeyOffset(right, rightAt))));
      if (byTime != 0) {
        return byTime;
      }
    }
    int byLength = records.keyLength(left, leftAt) - records.keyLength(right, rightAt);
    return byLength != 0
        ? byLength
        : Arrays.compareUnsigned(
            left,
            records.keyOffset(left, leftAt),
            records.valueOffset(left, leftAt),
            right,
            records.keyOffset(right, rightAt),
            records.valueOffset(right, rightAt));
  }

  private static int addressOf(long place) {
    return (int) place & Integer.MAX_VALUE;
  }
}
