package dev.millrace.runtime.store;

import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.Slices;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tables of one name, by slice. */
final class SliceSet {
  final TableKind kind;

  private final String name;
  private final String family;
  private final Tiers tiers;
  private final NavigableMap<Long, Tiered> tables = new TreeMap<>();

  // Neighbouring rows mostly fall into one slice.
  private long recentSlice;
  private @Nullable Tiered recent;

  SliceSet(String name, TableKind kind, Tiers tiers) {
    this.name = name;
    this.kind = kind;
    this.family = new TableId(name, kind, 0L).family();
    this.tiers = tiers;
  }

  Tiered getOrCreate(long slice) {
    Tiered table = get(slice);
    if (table == null) {
      table = tiers.create(new TableId(name, kind, slice), false);
      tables.put(slice, table);
      recent = table;
    }
    return table;
  }

  private @Nullable Tiered get(long slice) {
    if (recent == null || recentSlice != slice) {
      recent = tables.get(slice);
      recentSlice = slice;
    }
    return recent;
  }

  /** The files lose the slices by one floor, however many entries they have. */
  private void dropThrough(long slice) {
    NavigableMap<Long, Tiered> dropped = tables.headMap(slice, true);
    dropped.values().forEach(tiers::dropSlice);
    dropped.clear();
    tiers.raiseFloor(family, slice == Long.MAX_VALUE ? slice : slice + 1);
    recent = null;
  }

  <T> Slices<T> as(Class<T> type) {
    return new Slices<>() {
      @Override
      public T getOrCreate(long slice) {
        return type.cast(SliceSet.this.getOrCreate(slice));
      }

      @Override
      public @Nullable T get(long slice) {
        return type.cast(SliceSet.this.get(slice));
      }

      @Override
      public long ceiling(long from) {
        Long slice = tables.ceilingKey(from);
        return slice == null ? NONE : slice;
      }

      @Override
      public void dropThrough(long slice) {
        SliceSet.this.dropThrough(slice);
      }
    };
  }
}
