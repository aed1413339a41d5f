package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.state.Key;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The records that a table has in memory, and those that it has removed. A subclass says how they
 * are found and chained.
 */
abstract class TableRecords {
  final boolean stamped;
  Arena arena;

  /** Finds each key's anchor; for timers, each timer. */
  HashIndex index = new HashIndex();

  private final int links;
  final Workspace workspace;
  long entries;

  /** The removed entries of which a file may hold a version. */
  @Nullable EntrySet removals;

  /** The keys that a {@link KeyLoader} has tried to load. */
  @Nullable HashValues loadedKeys;

  /**
   * @param links how many link fields a record has
   */
  TableRecords(int links, boolean stamped, Workspace workspace) {
    this.links = links;
    this.stamped = stamped;
    this.workspace = workspace;
    this.arena = newArena();
  }

  /** The record that the probe names, whose key is also given, or NONE. */
  abstract int find(Key key);

  /** Enters a new record, which the probe names and which {@link #find} last missed. */
  abstract void link(int address);

  abstract void unlink(int address);

  /** Points all that led to a record at its copy. */
  abstract void relink(int from, int to);

  /** Looks for an entry without moving the cursor. */
  abstract boolean contains(Probe sought);

  /** Of the records of one key, the index finds the anchor. */
  boolean isAnchor(int address) {
    return true;
  }

  int first(int anchor) {
    return anchor;
  }

  /** The next record of the same key. */
  int after(int address) {
    return NONE;
  }

  long sizeInBytes() {
    return arena.sizeInBytes()
        + index.sizeInBytes()
        + (removals == null ? 0 : removals.sizeInBytes())
        + (loadedKeys == null ? 0 : loadedKeys.sizeInBytes());
  }

  /** What it takes for a while beyond its size: to grow an index, and to be sorted for a file. */
  long headroomBytes() {
    return index.headroomBytes()
        + Long.BYTES * entries
        + (removals == null ? 0 : removals.headroomBytes())
        + (loadedKeys == null ? 0 : loadedKeys.index.headroomBytes());
  }

  final long entries() {
    return entries;
  }

  final boolean isEmpty() {
    return entries == 0;
  }

  final long changedEntries() {
    return arena.isTracked() ? arena.marked() : entries;
  }

  /** For when all that the table holds is on its way into a file. */
  final void track() {
    arena.track();
  }

  final boolean hasRemovals() {
    return removals != null;
  }

  final boolean isRemoved(Probe sought) {
    return removals != null && removals.contains(sought);
  }

  /** The removals since the last call. Only a table that reads from files needs them any longer. */
  final @Nullable ChosenRecords takeRemovals(boolean forget) {
    ChosenRecords taken = null;
    if (removals != null && removals.changedEntries() > 0) {
      taken = removals.arena.freeze(false);
      removals.track();
    }
    if (forget) {
      forgetRemovals();
    }
    return taken;
  }

  final void forgetRemovals() {
    removals = null;
  }

  /** Visits the anchors in the order in which they lie in memory. */
  final void forEachAnchor(IntConsumer action) {
    new ChosenRecords(arena, null)
        .forEach(
            address -> {
              if (isAnchor(address)) {
                action.accept(address);
              }
            });
  }

  final Key keyOf(int address, Key view) {
    byte[] page = arena.page(address);
    int at = Records.offset(address);
    return view.point(page, arena.keyOffset(page, at), arena.keyLength(page, at));
  }

  final ByteReader subkeyOf(int address, ByteReader view) {
    byte[] page = arena.page(address);
    int at = Records.offset(address);
    return view.point(page, arena.subkeyOffset(page, at), arena.subkeyLength(page, at));
  }

  final void delete(int address) {
    if (arena.isStored(address)) {
      arena.noteOutdated(address);
      noteRemoval(keyOf(address, new Key()), subkeyOf(address, new ByteReader()));
    }
    unlink(address);
    arena.free(address);
    entries--;
  }

  final void noteRemoval(Key key, ByteReader subkey) {
    if (removals == null) {
      removals = new EntrySet(workspace);
    }
    removals.seekRecord(key, subkey.array(), subkey.position(), subkey.remaining());
    removals.edit(0);
  }

  final int move(int address, int length) {
    int copy = arena.copy(address, length);
    relink(address, copy);
    arena.free(address);
    return copy;
  }

  final void compactPage() {
    arena.forgetVacancies();
    for (int at = arena.firstIn(arena.victim()); at != NONE; at = arena.nextInPage(at)) {
      move(at, arena.valueLength(arena.page(at), Records.offset(at)));
    }
  }

  final Arena newArena() {
    int fixedBytes = links * Integer.BYTES + (stamped ? Long.BYTES : 0);
    return new Arena(fixedBytes, workspace);
  }
}
