package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.snapshot.SortKeys;
import dev.millrace.runtime.snapshot.StoredView;
import dev.millrace.runtime.state.Key;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Loads all entries of a small key when it is scanned, so that until the next spill the key needs
 * no file. A key that is scanned only once would merely crowd the memory, so loads are paid for by
 * the scans that they spare.
 */
final class KeyLoader {
  private static final int MOST_ENTRIES = 64;
  private static final int MOST_BYTES = 16 << 10;

  // In the unit of the credit.
  private static final int ENTRY_COST = 8;
  private static final int SPARED_SCAN = 16;
  private static final int MOST_CREDIT = 1 << 18;

  /** The length of a key's value in {@link Table#loadedKeys}. */
  private static final int LOADED = 0;

  private static final int TOO_LARGE = 1;

  private final Overlay overlay;
  private int credit = MOST_CREDIT;

  KeyLoader(Overlay overlay) {
    this.overlay = overlay;
  }

  /** Whether the files have nothing of the key that the memory lacks. Moves no cursor. */
  boolean isLoaded(Key key) {
    HashValues known = overlay.table.memory.loadedKeys;
    return known != null && known.seek(key) && known.valueLength() == LOADED;
  }

  /** Likewise, after loading the key if that is worthwhile. */
  boolean load(Key key) {
    Table memory = overlay.table.memory;
    HashValues known = memory.loadedKeys;
    if (known != null && known.seek(key)) {
      boolean loaded = known.valueLength() == LOADED;
      credit = Math.min(MOST_CREDIT, credit + (loaded ? SPARED_SCAN : 0));
      return loaded;
    }
    // A little comes for nothing, so that a change in the input is noticed.
    if (++credit <= 0) {
      return false;
    }
    boolean loaded = read(key);
    if (known == null) {
      known = new HashValues(false, memory.workspace);
      memory.loadedKeys = known;
      known.seek(key);
    }
    known.edit(loaded ? LOADED : TOO_LARGE);
    return loaded;
  }

  private boolean read(Key key) {
    Tiers tiers = overlay.tiers;
    byte[] prefix = overlay.sortKeys.ofKey(key, tiers.scratch).toArray();
    int[] holders = overlay.filesOfKey(prefix, prefix.length);
    credit -= ENTRY_COST;
    tiers.notes.forgetCount(prefix);
    try {
      StoredView.Cursor cursor = tiers.view().borrow(this);
      int entries = 0;
      long bytes = 0;
      for (boolean stands = cursor.seekWithin(holders, prefix, prefix, false);
          stands;
          stands = cursor.next()) {
        bytes += cursor.sortKey.size() + cursor.valueLength;
        if (++entries > MOST_ENTRIES || bytes > MOST_BYTES) {
          return false;
        }
        credit -= ENTRY_COST;
        if (!cursor.removed) {
          overlay.table.warm(
              key,
              SortKeys.subkey(cursor.sortKey.array(), cursor.sortKey.size()),
              new Bytes(cursor.value, cursor.valueOffset, cursor.valueLength),
              cursor.stamp);
        }
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
