package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where the live bytes of one operator's state are: those of its keys, subkeys and values. */
public final class StateSizes {
  /** All entries of one key in one table. */
  public record KeySize(TableId table, int keyGroup, Bytes key, long entries, long bytes) {}

  private static final Comparator<KeySize> BY_BYTES = Comparator.comparingLong(KeySize::bytes);

  private final SortedMap<Integer, Long> byKeyGroup = new TreeMap<>();
  private final SortedMap<String, Long> byTable = new TreeMap<>();
  private final PriorityQueue<KeySize> largest = new PriorityQueue<>(BY_BYTES);
  private final int keysWanted;
  private @Nullable KeySize open;
  private long entries;

  private StateSizes(int keysWanted) {
    this.keysWanted = keysWanted;
  }

  /** Reads all the files, in bounded memory. */
  public static StateSizes of(Storage storage, List<StateFile> files, int largestKeys)
      throws IOException {
    StateSizes sizes = new StateSizes(largestKeys);
    StateFiles.forEach(storage, files, sizes::add);
    sizes.endKey();
    return sizes;
  }

  public long entries() {
    return entries;
  }

  public long bytes() {
    return byTable.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Empty key groups are left out. */
  public SortedMap<Integer, Long> bytesByKeyGroup() {
    return byKeyGroup;
  }

  /** By name, so that the slices of a table count together. */
  public SortedMap<String, Long> bytesByTable() {
    return byTable;
  }

  /** The largest first. */
  public List<KeySize> largestKeys() {
    return largest.stream().sorted(BY_BYTES.reversed()).toList();
  }

  private void add(LiveEntry entry) {
    KeySize before = open;
    if (before == null || !before.key.equals(entry.key()) || !before.table.equals(entry.table())) {
      endKey();
      before = new KeySize(entry.table(), entry.keyGroup(), entry.key(), 0, 0);
    }
    long bytes = before.bytes + entry.bytes();
    open = new KeySize(before.table, before.keyGroup, before.key, before.entries + 1, bytes);
  }

  private void endKey() {
    if (open != null) {
      entries += open.entries;
      byKeyGroup.merge(open.keyGroup, open.bytes, Long::sum);
      byTable.merge(open.table.name(), open.bytes, Long::sum);
      largest.add(open);
      if (largest.size() > keysWanted) {
        largest.remove();
      }
    }
  }
}
