package dev.millrace.runtime.store;

import dev.millrace.runtime.state.Slices;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tables of one name, by slice. */
final class SliceSet {
  final TableKind kind;
  final NavigableMap<Long, Table> tables = new TreeMap<>();
  private final Table.Shared shared;

  // Neighbouring rows mostly fall into one slice.
  private long recentSlice;
  private @Nullable Table recent;

  SliceSet(TableKind kind, Table.Shared shared) {
    this.kind = kind;
    this.shared = shared;
  }

  Table getOrCreate(long slice) {
    Table table = get(slice);
    if (table == null) {
      table = Table.create(kind, false, shared);
      tables.put(slice, table);
      recent = table;
    }
    return table;
  }

  private @Nullable Table get(long slice) {
    if (recent == null || recentSlice != slice) {
      recent = tables.get(slice);
      recentSlice = slice;
    }
    return recent;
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
        tables.headMap(slice, true).clear();
        recent = null;
      }
    };
  }
}
