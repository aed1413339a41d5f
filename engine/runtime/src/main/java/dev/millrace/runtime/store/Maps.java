package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.state.Key;

/**
 * A table with many records for each key. Each record holds its key, so a key with one entry costs
 * one record and one slot, and a record can move without the rest of its key.
 */
abstract class Maps extends Table {
  private final ByteReader subkeyView = new ByteReader();
  private final Key ownKey = new Key();

  Maps(int links, boolean stamped, Workspace workspace) {
    super(links, stamped, workspace);
  }

  /** How many records the key with this anchor has. */
  abstract int count(int anchor);

  final boolean seek(Key key, byte[] subkey, int offset, int length) {
    return seekRecord(key, subkey, offset, length);
  }

  void scan(Key key) {
    begin();
    int anchor = index.findKey(arena, key);
    startScan(anchor == NONE ? NONE : first(anchor));
  }

  final ByteReader subkey() {
    return subkeyOf(current, subkeyView);
  }

  final int size(Key key) {
    int anchor = index.findKey(arena, key);
    return anchor == NONE ? 0 : count(anchor);
  }

  final void removeAll(Key key) {
    int anchor = index.findKey(arena, key);
    if (anchor != NONE) {
      deleteChain(anchor);
    }
  }

  final int anchorOf(int address) {
    return index.findKey(arena, keyOf(address, ownKey));
  }
}
