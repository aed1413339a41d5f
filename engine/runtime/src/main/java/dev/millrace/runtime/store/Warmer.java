package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.snapshot.SortKeys;
import dev.millrace.runtime.snapshot.StoredView;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.state.Key;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Loads tables from the files in one pass, a little at a time, until they are whole again. */
final class Warmer {
  private static final int ENTRIES_BETWEEN_LOOKS = 256;

  private final Tiers tiers;
  private final Map<Bytes, Tiered> tables = new HashMap<>();
  private final Key key = new Key();
  private byte[] next = {0, 0};

  Warmer(Tiers tiers, List<Tiered> partial) {
    this.tiers = tiers;
    partial.forEach(table -> tables.put(SortKeys.label(table.id), table));
  }

  void leaveOut(TableId dropped) {
    tables.remove(SortKeys.label(dropped));
  }

  /** Only while no table's cursor is in use. Tells whether it has finished. */
  boolean step(long nanos) throws IOException {
    long start = System.nanoTime();
    StoredView.Cursor cursor = tiers.view().borrow(this);
    Bytes label = Bytes.EMPTY;
    Tiered table = null;
    int seen = 0;
    for (boolean stands = cursor.seek(next); stands; stands = cursor.next()) {
      if (++seen % ENTRIES_BETWEEN_LOOKS == 0 && System.nanoTime() - start > nanos) {
        next = cursor.sortKey.toArray();
        return false;
      }
      byte[] sortKey = cursor.sortKey.array();
      if (!SortKeys.labelOf(sortKey).equals(label)) {
        label = Bytes.of(SortKeys.labelOf(sortKey).toArray());
        table = tables.get(label);
      }
      if (table != null && !cursor.removed) {
        table.warm(
            SortKeys.key(sortKey, key),
            SortKeys.subkey(sortKey, cursor.sortKey.size()),
            new Bytes(cursor.value, cursor.valueOffset, cursor.valueLength),
            cursor.stamp);
      }
    }
    tables.values().forEach(Tiered::becomeWhole);
    return true;
  }
}
