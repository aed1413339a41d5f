package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import org.jspecify.annotations.Nullable;

/**
 * A map for each key, in memory or in files. Unless the table is whole, its memory is sorted
 * whatever its kind, so that a scan can merge it with the files.
 */
final class TieredMaps extends TieredEntries<Maps> implements SortedTable {
  /** More entries stay sorted once they are all in memory, since copying holds up the task. */
  private static final long MOST_TO_COPY = 500_000;

  private static final long CACHED_BYTES = 1 << 20;

  private boolean unordered;

  TieredMaps(TableId id, Tiers tiers, boolean stamped) {
    super(id, tiers, create(id.kind() == TableKind.MAPS, stamped, tiers.workspace));
    unordered = id.kind() == TableKind.MAPS;
  }

  @Override
  public MapTable withoutOrder() {
    unordered = true;
    if (isWhole()) {
      becomeWhole();
    }
    return this;
  }

  @Override
  public boolean seek(Key key, byte[] subkey, int offset, int length) {
    begin();
    return overlay == null
        ? memory.seek(key, subkey, offset, length)
        : overlay.seek(key, subkey, offset, length);
  }

  @Override
  public boolean outgrowsCache() {
    return memory.arena.liveBytes() > CACHED_BYTES;
  }

  @Override
  public void prefetchEntries(Keys keys, Keys subkeys) {
    if (memory instanceof TreeMaps trees) {
      trees.touchPaths(keys, subkeys);
    }
  }

  @Override
  public void addNew(Key key, ByteWriter subkey, ByteWriter value) {
    beginBlindly();
    release();
    memory.seek(key, subkey.array(), 0, subkey.size());
    put(value);
  }

  @Override
  public boolean isInMemory() {
    return overlay == null;
  }

  @Override
  public boolean mayHaveAny() {
    return !memory.isEmpty() || (overlay != null && overlay.files().length > 0);
  }

  @Override
  public void scan(Key key) {
    begin();
    if (overlay == null || overlay.leavesScanToMemory(key)) {
      memory.scan(key);
    } else {
      overlay.start(MergedScan.ofKey(overlay, key, null, false));
    }
  }

  @Override
  public void scanFrom(Key key, ByteWriter from) {
    scanSorted(key, from, false);
  }

  @Override
  public void scanBackward(Key key) {
    scanSorted(key, null, true);
  }

  @Override
  public void scanBackwardFrom(Key key, ByteWriter from) {
    scanSorted(key, from, true);
  }

  @Override
  public void scanAll() {
    scanEverything();
  }

  @Override
  public ByteReader subkey() {
    return overlay == null || overlay.hasLeftScanToMemory() ? memory.subkey() : overlay.subkey();
  }

  @Override
  public int size(Key key) {
    long inFiles = overlay == null ? 0 : overlay.countOnlyInFiles(key);
    return (int) Math.min(Integer.MAX_VALUE, memory.size(key) + inFiles);
  }

  @Override
  public void removeAll(Key key) {
    if (overlay == null) {
      memory.removeAll(key);
    } else {
      wake();
      overlay.removeAll(key);
    }
  }

  @Override
  void becomeWhole() {
    super.becomeWhole();
    // A snapshot would keep the old pages beside the new.
    if (unordered && memory.entries() <= MOST_TO_COPY && workspace.openSnapshots.get() == 0) {
      memory = memory.moveTo(create(memory.stamped, true));
    }
  }

  @Override
  Maps create(boolean stamped, boolean whole) {
    return create(whole && unordered, stamped, workspace);
  }

  private static Maps create(boolean linked, boolean stamped, Workspace workspace) {
    return linked ? new LinkedMaps(stamped, workspace) : new TreeMaps(stamped, workspace);
  }

  private void scanSorted(Key key, @Nullable ByteWriter from, boolean backward) {
    begin();
    if (overlay != null && !overlay.leavesScanToMemory(key)) {
      overlay.start(MergedScan.ofKey(overlay, key, from, backward));
    } else if (from == null) {
      ((TreeMaps) memory).scanFromEnd(key, backward);
    } else {
      ((TreeMaps) memory).scanFrom(key, from.array(), 0, from.size(), backward);
    }
  }
}
