package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueCursor;
import org.jspecify.annotations.Nullable;

/** What tables of values and of maps share. While whole, they only pass each call on. */
abstract class TieredEntries<T extends Table> extends Tiered implements ValueCursor {
  T memory;

  /** Null while the table is whole. */
  @Nullable Overlay overlay;

  TieredEntries(TableId id, Tiers tiers, T memory) {
    super(id, tiers);
    this.memory = memory;
  }

  /** An empty table for the memory. */
  abstract T create(boolean stamped, boolean whole);

  /** Starts a scan of everything. */
  final void scanEverything() {
    begin();
    if (overlay == null) {
      memory.startScanOfAll();
    } else {
      overlay.start(MergedScan.ofAll(overlay));
    }
  }

  /** Entries that have no stamp yet live from now on. */
  final void setTimeToLive(long millis) {
    boolean gains = millis != StateStore.FOREVER && !memory.stamped;
    if (gains) {
      release();
      memory = memory.moveTo(create(true, isWhole()));
    }
    memory.setTimeToLive(millis);
    if (gains) {
      for (scanEverything(); next(); ) {
        edit(valueLength());
      }
    }
  }

  public final boolean next() {
    if (overlay == null || overlay.hasLeftScanToMemory()) {
      return memory.next();
    }
    if (workspace.grown) {
      tiers.keepToBudget();
    }
    return overlay.next();
  }

  /** Whether there is an entry that only the files have. */
  final boolean hasAnyInFiles() {
    return overlay != null && MergedScan.ofAll(overlay).countOnlyInFiles(1) > 0;
  }

  public final Key key() {
    return overlay == null || overlay.hasLeftScanToMemory() ? memory.key() : overlay.key();
  }

  @Override
  public final byte[] valueArray() {
    return memory.valueArray();
  }

  @Override
  public final int valueOffset() {
    return memory.valueOffset();
  }

  @Override
  public final int valueLength() {
    return memory.valueLength();
  }

  @Override
  public final ByteReader value() {
    return memory.value();
  }

  @Override
  public final void prefetch(Keys keys, int from, int to) {
    memory.index.touch(memory.arena, keys.hashes(), from, to);
    if (overlay != null && from == 0) {
      overlay.lookAhead(keys);
    }
  }

  @Override
  public final void edit(int length) {
    if (overlay != null) {
      overlay.bringIntoMemory();
    }
    memory.edit(length);
  }

  @Override
  public final void remove() {
    if (overlay != null) {
      overlay.removeFromFiles();
    }
    memory.remove();
  }

  @Override
  public final void discard() {
    if (overlay == null) {
      memory.discard();
    } else {
      remove();
    }
  }

  @Override
  final Table memory() {
    return memory;
  }

  @Override
  final boolean isWhole() {
    return overlay == null;
  }

  @Override
  final boolean scansMemoryAlone() {
    return overlay == null || overlay.hasLeftScanToMemory();
  }

  @Override
  final void evict() {
    Table old = memory;
    memory = create(old.stamped, false);
    memory.setTimeToLive(old.timeToLive());
    memory.track();
    if (overlay == null) {
      overlay = new Overlay(this);
    }
    overlay.takeOverFrom(old);
    old.arena.retire();
  }

  @Override
  void becomeWhole() {
    release();
    overlay = null;
    memory.loadedKeys = null;
  }

  @Override
  final void release() {
    if (overlay != null) {
      overlay.release();
    }
    memory.release();
  }

  @Override
  final long floor() {
    long millis = memory.timeToLive();
    return millis == StateStore.FOREVER ? Long.MIN_VALUE : workspace.clock.getAsLong() - millis + 1;
  }

  @Override
  final long countEntries() {
    return memory.entries()
        + (overlay == null ? 0 : MergedScan.ofAll(overlay).countOnlyInFiles(Long.MAX_VALUE));
  }

  static TieredEntries<?> of(TableId id, Tiers tiers, boolean stamped) {
    return id.kind() == TableKind.VALUES
        ? new TieredValues(id, tiers, stamped)
        : new TieredMaps(id, tiers, stamped);
  }
}
