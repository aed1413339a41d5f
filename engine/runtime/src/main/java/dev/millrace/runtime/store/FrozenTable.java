package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.state.KeyGroupRange;

/** A table as it was at one moment. Any thread may read it while the table changes. */
public final class FrozenTable {
  private final TableId id;
  private final Records records;
  private final int anchorCount;
  private final long entries;

  FrozenTable(TableId id, Records records, int anchorCount, long entries) {
    this.id = id;
    this.records = records;
    this.anchorCount = anchorCount;
    this.entries = entries;
  }

  public TableId id() {
    return id;
  }

  public long entries() {
    return entries;
  }

  /** Reads the entries by key group, and those of one key in the order of a scan. */
  public Reader read(int maxParallelism) {
    return new Reader(maxParallelism);
  }

  /** Stands on one entry after another. It takes four bytes for each key. */
  public final class Reader {
    /** The key group after the last entry. */
    public static final int END = Integer.MAX_VALUE;

    private final StoredEntry entry = new StoredEntry();
    private final int maxParallelism;
    private final int[] anchors = new int[anchorCount];
    private int nextAnchor;
    private int address;
    private int keyGroup;
    private boolean sameKey;

    private Reader(int maxParallelism) {
      this.maxParallelism = maxParallelism;
      int[] starts = new int[maxParallelism + 1];
      id.kind().forEachAnchor(records, anchor -> starts[groupOf(anchor) + 1]++);
      for (int group = 0; group < maxParallelism; group++) {
        starts[group + 1] += starts[group];
      }
      id.kind().forEachAnchor(records, anchor -> anchors[starts[groupOf(anchor)]++] = anchor);
      advance();
    }

    public int keyGroup() {
      return keyGroup;
    }

    public StoredEntry entry() {
      return entry;
    }

    /** True only if the entry before this one had the same key. */
    public boolean continuesKey() {
      return sameKey;
    }

    public void advance() {
      address = address == NONE ? NONE : id.kind().next(records, address);
      sameKey = address != NONE;
      if (!sameKey) {
        if (nextAnchor == anchors.length) {
          keyGroup = END;
          return;
        }
        address = id.kind().first(records, anchors[nextAnchor++]);
      }
      byte[] page = records.page(address);
      int at = Records.offset(address);
      if (!sameKey) {
        entry.key.point(page, records.keyOffset(page, at), records.keyLength(page, at));
        keyGroup = KeyGroupRange.keyGroup(entry.key.hash(), maxParallelism);
      }
      entry.array = page;
      entry.subkeyOffset = records.subkeyOffset(page, at);
      entry.subkeyLength = records.subkeyLength(page, at);
      entry.valueOffset = records.valueOffset(page, at);
      entry.valueLength = records.valueLength(page, at);
      entry.stamp = id.stamped() ? records.stamp(address) : 0;
    }

    private int groupOf(int anchor) {
      return KeyGroupRange.keyGroup(records.keyHash(anchor), maxParallelism);
    }
  }
}
