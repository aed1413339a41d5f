package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.snapshot.EntryCursor;
import dev.millrace.runtime.snapshot.Lookahead;
import dev.millrace.runtime.snapshot.SortKeys;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Lays a table's memory over its files. The memory's cursor always stands where the table's does.
 * On an entry that only the files have, it has found nothing and shows a copy of the value.
 */
final class Overlay {
  private static final int RECORDS_PER_LOOK = 8;

  final TieredEntries<?> table;
  final Tiers tiers;
  final SortKeys sortKeys;

  private final KeyLoader loader = new KeyLoader(this);
  private final Key keyView = new Key();
  private final Key reachedKey = new Key();
  private final ByteReader subkeyView = new ByteReader();
  private int[] files = {};
  private long filesOfView = -1;
  private @Nullable MergedScan scan;

  /** Whether the scan is the memory's own, of a key that has been loaded. */
  private boolean leftToMemory;

  /** Since the last batch began. */
  private int looksAtFiles;

  /** Whether the cursor stands on an entry that only the files have. */
  private boolean onCopy;

  private long stampOfCopy;

  /** Whether the copy was in memory until a spill, so that the operator may still write to it. */
  private boolean copyIsOpen;

  Overlay(TieredEntries<?> table) {
    this.table = table;
    this.tiers = table.tiers;
    this.sortKeys = table.sortKeys();
  }

  /** The files of the current view that hold any of the table. */
  int[] files() {
    if (filesOfView != tiers.views()) {
      files = tiers.view().filesOf(table.id);
      filesOfView = tiers.views();
    }
    return files;
  }

  /** Those that may hold the key with which a sort key begins. */
  int[] filesOfKey(byte[] sortKey, int prefixLength) {
    looksAtFiles++;
    return tiers.view().narrow(this, files(), sortKey, prefixLength);
  }

  /** Only if the last batch often needed the files, since a table may serve few of the records. */
  void lookAhead(Keys keys) {
    boolean worthwhile = looksAtFiles > keys.size() / RECORDS_PER_LOOK;
    looksAtFiles = 0;
    if (!worthwhile) {
      return;
    }
    Lookahead ahead = tiers.view().lookAhead(this, keys.size());
    for (int record = 0; record < keys.size(); record++) {
      if (!table.memory.index.hasHash(keys.hash(record))) {
        ahead.add(sortKeys.ofKey(keys.get(record), tiers.scratch));
      }
    }
    try {
      ahead.ask(files(), table.id.kind() == TableKind.VALUES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean seek(Key key, byte[] subkey, int offset, int length) {
    release();
    Table memory = table.memory;
    if (memory.seekRecord(key, subkey, offset, length)) {
      return true;
    }
    if (memory.isRemoved(memory.probe) || loader.isLoaded(key)) {
      return false;
    }
    ByteWriter sortKey = sortKeys.of(key, subkey, offset, length, tiers.scratch);
    if (tiers.notes.rulesOut(sortKey, sortKey.size() - length)) {
      return false;
    }
    try {
      int[] holders = filesOfKey(sortKey.array(), sortKey.size() - length);
      EntryCursor stored = tiers.view().find(holders, sortKey);
      return stored != null && standOnCopy(stored);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A scan's step to a sort key, of which the files may have an entry. False if it is gone. */
  boolean arrive(byte[] sortKey, @Nullable EntryCursor stored) {
    Table memory = table.memory;
    Key key = SortKeys.key(sortKey, reachedKey);
    int keyEnd = key.offset() + key.length();
    return memory.seekRecord(key, sortKey, keyEnd, sortKey.length - keyEnd)
        || (stored != null && !memory.isRemoved(memory.probe) && standOnCopy(stored));
  }

  /** If this is true, the caller starts the key's scan in the memory alone. */
  boolean leavesScanToMemory(Key key) {
    release();
    leftToMemory = loader.load(key);
    return leftToMemory;
  }

  boolean hasLeftScanToMemory() {
    return leftToMemory;
  }

  void start(MergedScan next) {
    release();
    table.memory.release();
    scan = next;
  }

  boolean next() {
    if (scan == null) {
      throw new IllegalStateException("No scan is under way: a seek ends it");
    }
    leave();
    return scan.next();
  }

  Key key() {
    return table.memory.probe.key(keyView);
  }

  ByteReader subkey() {
    return table.memory.probe.subkey(subkeyView);
  }

  /** Comes before an edit. */
  void bringIntoMemory() {
    if (onCopy) {
      Table memory = table.memory;
      leaveFiles();
      memory.adopt(memory.valueArray(), memory.valueOffset(), memory.valueLength(), stampOfCopy);
    }
  }

  /** Comes before a removal. */
  void removeFromFiles() {
    if (onCopy) {
      leaveFiles();
      table.memory.removeStored();
    }
  }

  long countOnlyInFiles(Key key) {
    if (loader.isLoaded(key)) {
      return 0;
    }
    KeyNotes.Note note = tiers.notes.find(sortKeys.ofKey(key, tiers.scratch));
    if (note != null && note.onlyInFiles >= 0) {
      return note.onlyInFiles;
    }
    long count = MergedScan.ofKey(this, key, null, false).countOnlyInFiles(Long.MAX_VALUE);
    if (count >= KeyNotes.WORTH_A_NOTE) {
      tiers.notes.of(sortKeys.ofKey(key, tiers.scratch).toArray()).onlyInFiles = count;
    }
    return count;
  }

  /** A scan that is under way finds the key's entries gone. */
  void removeAll(Key key) {
    if (scan == null && loader.isLoaded(key)) {
      leave();
      ((Maps) table.memory).removeAll(key);
      return;
    }
    leftToMemory = false;
    MergedScan doomed = MergedScan.ofKey(this, key, null, false);
    leave();
    Key lastKey = table.memory.probe.key(new Key());
    ByteReader lastSubkey = table.memory.probe.subkey(new ByteReader());
    while (doomed.next()) {
      table.remove();
      if (table.workspace.grown) {
        tiers.keepToBudget();
      }
    }
    table.memory.seekRecord(
        lastKey, lastSubkey.array(), lastSubkey.position(), lastSubkey.remaining());
  }

  /** Stands, in the table's new and empty memory, where the old one stood. */
  void takeOverFrom(Table old) {
    leftToMemory = false;
    if (old.current != Records.NONE) {
      old.probe.setRecord(old.arena, old.current);
      onCopy = true;
      copyIsOpen = true;
      stampOfCopy = old.stampOfCurrent();
    }
    table.memory.standLike(old, onCopy);
  }

  void release() {
    leave();
    scan = null;
    leftToMemory = false;
  }

  private void leave() {
    if (copyIsOpen) {
      bringIntoMemory();
      table.memory.markCurrent();
    }
    onCopy = false;
  }

  private boolean standOnCopy(EntryCursor stored) {
    onCopy = true;
    stampOfCopy = stored.stamp;
    if (table.memory.isExpiredAt(stored.stamp)) {
      removeFromFiles();
      return false;
    }
    table.memory.show(stored.copyOfValue(), 0, stored.valueLength);
    return true;
  }

  /** From now on the memory decides about the entry under the cursor. */
  private void leaveFiles() {
    onCopy = false;
    copyIsOpen = false;
    if (tiers.notes.hasAny()) {
      ByteWriter prefix = sortKeys.ofKey(table.memory.probe.key(new Key()), tiers.scratch);
      KeyNotes.Note note = tiers.notes.find(prefix);
      if (note != null) {
        note.onlyInFiles--;
      }
    }
  }
}
