package dev.millrace.runtime.store;

import dev.millrace.runtime.state.Key;

/** A set of keys with subkeys, without values. */
class EntrySet extends Table {
  int soughtHash;

  EntrySet(Workspace workspace) {
    super(0, false, workspace);
  }

  @Override
  final int find(Key key) {
    soughtHash = probe.entryHash();
    return index.findEntry(arena, soughtHash, probe);
  }

  @Override
  final boolean contains(Probe sought) {
    return index.findEntry(arena, sought.entryHash(), sought) != Records.NONE;
  }

  @Override
  void link(int address) {
    index.add(soughtHash, address);
  }

  @Override
  final void unlink(int address) {
    index.remove(arena.entryHash(address), address);
  }

  @Override
  final void relink(int from, int to) {
    index.replace(arena.entryHash(to), from, to);
  }
}
