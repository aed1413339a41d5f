package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;

/**
 * A table with many records for each key. Each record holds its key, so a key with one entry costs
 * one record and one slot, and a record can move without the rest of its key.
 */
abstract class Maps extends Table implements MapTable {
  private final ByteReader subkeyView = new ByteReader();
  private final Key ownKey = new Key();

  Maps(TableKind kind, boolean stamped, Shared shared) {
    super(kind, stamped, shared);
  }

  /** How many records the key with this anchor has. */
  abstract int count(int anchor);

  @Override
  public final boolean seek(Key key, byte[] subkey, int offset, int length) {
    begin();
    probe.setKey(key);
    probe.setSubkey(subkey, offset, length);
    return arrive(find(key));
  }

  @Override
  public void scan(Key key) {
    begin();
    int anchor = index.findKey(arena, key);
    startScan(anchor == NONE ? NONE : kind.first(arena, anchor));
  }

  @Override
  public void scanAll() {
    startScanOfAll();
  }

  @Override
  public final ByteReader subkey() {
    return subkeyOf(current, subkeyView);
  }

  @Override
  public final int size(Key key) {
    int anchor = index.findKey(arena, key);
    return anchor == NONE ? 0 : count(anchor);
  }

  @Override
  public final void removeAll(Key key) {
    int anchor = index.findKey(arena, key);
    if (anchor != NONE) {
      deleteChain(anchor);
    }
  }

  final int anchorOf(int address) {
    return index.findKey(arena, keyOf(address, ownKey));
  }
}
