package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.snapshot.SortKeys;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.state.Key;
import org.jspecify.annotations.Nullable;

/**
 * A table as an operator sees it. It is <em>whole</em> while all its entries are in memory.
 * Otherwise memory holds what has changed, and the rest is read from the operator's files.
 */
abstract class Tiered {
  final TableId id;
  final Tiers tiers;
  final Workspace workspace;

  /** Whether it is dormant, or was to be spilled in the middle of a scan. */
  boolean needsCare;

  @Nullable SliceSet dormantIn;

  /** The seeks and scans since the last spill. */
  long uses;

  Tiered(TableId id, Tiers tiers) {
    this.id = id;
    this.tiers = tiers;
    this.workspace = tiers.workspace;
  }

  abstract Table memory();

  abstract boolean isWhole();

  /** Empties the memory, all of which is in the files. The cursor stays where it stands. */
  abstract void evict();

  /** For when the memory holds every entry of the files. */
  abstract void becomeWhole();

  /** Ends the seek or scan, after which no view of a value is written to. */
  abstract void release();

  /** What the entries of older files must not be below, or {@code Long.MIN_VALUE}. */
  abstract long floor();

  /** Walks through the files, unless the table is whole. */
  abstract long countEntries();

  boolean scansMemoryAlone() {
    return isWhole();
  }

  /** The memory's own scan cannot go on in the files. */
  final boolean isPinned() {
    return scansMemoryAlone() && memory().isScanning();
  }

  /** Takes in an entry of the files, unless it has been changed or removed since. */
  final void warm(Key key, Bytes subkey, Bytes value, long stamp) {
    Table memory = memory();
    if (!memory.seekRecord(key, subkey.array(), subkey.offset(), subkey.length())
        && !memory.isRemoved(memory.probe)) {
      memory.adopt(value.array(), value.offset(), value.length(), stamp);
    }
  }

  /** Adds an entry that is in none of the operator's files. */
  final void add(Key key, Bytes subkey, Bytes value, long stamp) {
    begin();
    Table memory = memory();
    if (!memory.seekRecord(key, subkey.array(), subkey.offset(), subkey.length())) {
      memory.adopt(value.array(), value.offset(), value.length(), stamp);
      memory.arena.markNew(memory.current);
    }
    release();
  }

  final SortKeys sortKeys() {
    return new SortKeys(id, tiers.maxParallelism);
  }

  /** Comes before each seek or scan, which is when memory can be freed. */
  final void begin() {
    uses++;
    beginBlindly();
  }

  /** Likewise before a write that asks no file. */
  final void beginBlindly() {
    if (workspace.grown || needsCare) {
      takeCare();
    }
  }

  final void wake() {
    if (dormantIn != null) {
      dormantIn.wake(this);
    }
  }

  private void takeCare() {
    boolean overdue = needsCare && dormantIn == null;
    wake();
    if (overdue || workspace.grown) {
      needsCare = false;
      release();
      tiers.keepToBudget();
    }
  }
}
