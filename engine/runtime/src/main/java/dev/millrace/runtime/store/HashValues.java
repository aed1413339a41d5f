package dev.millrace.runtime.store;

import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.ValueTable;

/** One record for each key. */
final class HashValues extends Table implements ValueTable {
  HashValues(boolean stamped, Shared shared) {
    super(TableKind.VALUES, stamped, shared);
  }

  @Override
  public boolean seek(Key key) {
    begin();
    probe.setKey(key);
    return arrive(find(key));
  }

  @Override
  public void scan() {
    startScanOfAll();
  }

  @Override
  int find(Key key) {
    return index.findKey(arena, key);
  }

  @Override
  void link(int address) {
    index.add(probe.keyHash(), address);
  }

  @Override
  void unlink(int address) {
    index.remove(arena.keyHash(address), address);
  }

  @Override
  void relink(int from, int to) {
    index.replace(arena.keyHash(to), from, to);
  }
}
