package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.SortedTable;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The entries that one aggregate keeps for single values, seen one group at a time. */
final class ValueShelf {
  private final String name;
  private final @Nullable Slices<? extends MapTable> slices;
  private final boolean prefixed;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteReader scanned = new ByteReader();
  private final ByteReader valueCopy = new ByteReader();
  private @Nullable MapTable table;
  private Key key = new Key();
  private long scope;

  /** Has one table, or one for each slice. If prefixed, each subkey starts with its scope. */
  ValueShelf(
      String name,
      @Nullable MapTable table,
      @Nullable Slices<? extends MapTable> slices,
      boolean prefixed) {
    this.name = name;
    this.table = table;
    this.slices = slices;
    this.prefixed = prefixed;
  }

  /** Turns to a group. */
  ValueShelf at(Key groupKey, long groupScope) {
    if (slices != null && (table == null || scope != groupScope)) {
      table = slices.getOrCreate(groupScope);
    }
    key = groupKey;
    scope = groupScope;
    return this;
  }

  /** The cursor that seeks and scans move. */
  MapTable entry() {
    return Objects.requireNonNull(table);
  }

  /** Starts the subkey for the next {@link #seek} or {@link #scanFromSubkey}. */
  ByteWriter newSubkey() {
    beginSubkey(scope, subkey.reset());
    return subkey;
  }

  void beginSubkey(long ofScope, ByteWriter out) {
    if (prefixed) {
      out.writeOrderedLong(ofScope);
    }
  }

  /** The table, if all groups share one that is sorted and too large for the processor's cache. */
  @Nullable SortedTable largeSortedTable() {
    return slices == null && table instanceof SortedTable sorted && sorted.outgrowsCache()
        ? sorted
        : null;
  }

  boolean seek() {
    return entry().seek(key, subkey);
  }

  void scan() {
    if (prefixed) {
      newSubkey();
      scanFromSubkey();
    } else {
      entry().scan(key);
    }
  }

  void scanFromSubkey() {
    ((SortedTable) entry()).scanFrom(key, subkey);
  }

  void scanBackward() {
    if (prefixed) {
      subkey.reset().writeOrderedLong(scope + 1);
      ((SortedTable) entry()).scanBackwardFrom(key, subkey);
    } else {
      ((SortedTable) entry()).scanBackward(key);
    }
  }

  /** Steps to the group's next entry. */
  boolean next() {
    if (!entry().next()) {
      return false;
    }
    ByteReader found = entry().subkey();
    scanned.point(found.array(), found.position(), found.remaining());
    return !prefixed || scanned.readOrderedLong() == scope;
  }

  /** The subkey at which the scan stands, without the scope. Subkeys are never empty. */
  ByteReader scannedSubkey() {
    return scanned;
  }

  void removeAll() {
    if (prefixed) {
      for (scan(); next(); ) {
        entry().remove();
      }
    } else {
      entry().removeAll(key);
    }
  }

  /**
   * Hands over the subkey and value of each entry that this shelf's namesake in a space holds for a
   * group. The taker may write to this shelf. Within one space, the entries are moved.
   */
  void replay(ValueSpace space, Key groupKey, long from, BiConsumer<ByteReader, ByteReader> taker) {
    ValueShelf source = space.shelf(name, true);
    if (source != this) {
      for (source.at(groupKey, from).scan(); source.next(); ) {
        taker.accept(source.scanned, source.entry().value());
      }
      return;
    }
    // A scan does not survive writes to its table, so each entry is taken out first.
    ByteWriter copy = new ByteWriter();
    ByteReader subkeyCopy = new ByteReader();
    for (at(groupKey, from).scan(); next(); at(groupKey, from).scan()) {
      int length = scanned.remaining();
      copy.reset().write(scanned.array(), scanned.position(), length);
      copy.write(entry().valueArray(), entry().valueOffset(), entry().valueLength());
      entry().remove();
      taker.accept(
          subkeyCopy.point(copy.array(), 0, length),
          valueCopy.point(copy.array(), length, copy.size() - length));
    }
  }

  /** Visits every entry of every group. */
  void forEachEntry(Consumer<MapTable> visitor) {
    if (slices == null) {
      visit(entry(), visitor);
      return;
    }
    for (long s = slices.ceiling(Long.MIN_VALUE); s != Slices.NONE; s = slices.ceiling(s + 1)) {
      visit(slices.getOrCreate(s), visitor);
    }
  }

  private static void visit(MapTable entries, Consumer<MapTable> visitor) {
    for (entries.scanAll(); entries.next(); ) {
      visitor.accept(entries);
    }
  }

  void dropThrough(long slice) {
    Objects.requireNonNull(slices).dropThrough(slice);
    table = null;
  }
}
