package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.ValueTable;

/** One value for each key, in memory or in files. */
final class TieredValues extends TieredEntries<HashValues> implements ValueTable {
  TieredValues(TableId id, Tiers tiers, boolean stamped) {
    super(id, tiers, new HashValues(stamped, tiers.workspace));
  }

  @Override
  public boolean seek(Key key) {
    begin();
    return overlay == null ? memory.seek(key) : overlay.seek(key, Bytes.EMPTY.array(), 0, 0);
  }

  @Override
  public void scan() {
    scanEverything();
  }

  @Override
  public boolean isEmpty() {
    return memory.isEmpty() && !hasAnyInFiles();
  }

  @Override
  public void clear() {
    for (scan(); next(); ) {
      remove();
    }
  }

  @Override
  HashValues create(boolean stamped, boolean whole) {
    return new HashValues(stamped, workspace);
  }
}
