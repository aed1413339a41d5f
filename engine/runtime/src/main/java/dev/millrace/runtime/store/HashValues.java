package dev.millrace.runtime.store;

import dev.millrace.runtime.state.Key;

/** One record for each key. */
final class HashValues extends Table {
  HashValues(boolean stamped, Workspace workspace) {
    super(0, stamped, workspace);
  }

  boolean seek(Key key) {
    begin();
    probe.setKey(key);
    return arrive(find(key));
  }

  @Override
  boolean contains(Probe sought) {
    return find(sought.key(new Key())) != Records.NONE;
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
