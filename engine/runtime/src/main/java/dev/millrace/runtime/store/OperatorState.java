package dev.millrace.runtime.store;

import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.runtime.state.ValueTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The tables of one operator in one subtask, in memory. Only the task's thread uses it. */
public final class OperatorState implements StateStore {
  private final int maxParallelism;
  private final Table.Shared shared;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, SliceSet> sliceSets = new LinkedHashMap<>();
  private @Nullable String restoredSchema;

  /** The clock gives the processing time by which entries expire. */
  public OperatorState(int maxParallelism, LongSupplier clock) {
    this.maxParallelism = maxParallelism;
    this.shared = new Table.Shared(clock, new AtomicInteger());
  }

  @Override
  public ValueTable values(String name, long ttlMillis) {
    return (ValueTable) open(name, TableKind.VALUES, ttlMillis);
  }

  @Override
  public MapTable maps(String name, long ttlMillis) {
    return (MapTable) open(name, TableKind.MAPS, ttlMillis);
  }

  @Override
  public SortedTable sortedMaps(String name, long ttlMillis) {
    return (SortedTable) open(name, TableKind.SORTED_MAPS, ttlMillis);
  }

  @Override
  public Slices<ValueTable> valueSlices(String name) {
    return sliceSet(name, TableKind.VALUES).as(ValueTable.class);
  }

  @Override
  public Slices<MapTable> mapSlices(String name) {
    return sliceSet(name, TableKind.MAPS).as(MapTable.class);
  }

  @Override
  public Slices<SortedTable> sortedSlices(String name) {
    return sliceSet(name, TableKind.SORTED_MAPS).as(SortedTable.class);
  }

  @Override
  public TimerQueue timers(String name) {
    return (TimerQueue) open(name, TableKind.TIMERS, FOREVER);
  }

  @Override
  public void prefetch(Keys keys) {
    for (Table table : tables.values()) {
      if (table.kind != TableKind.TIMERS) {
        table.index.touch(table.arena, keys);
      }
    }
  }

  @Override
  public @Nullable String restoredSchema() {
    return restoredSchema;
  }

  public void setRestoredSchema(@Nullable String schema) {
    restoredSchema = schema;
  }

  public int maxParallelism() {
    return maxParallelism;
  }

  /** The memory that pages and indexes take. */
  public long sizeInBytes() {
    return sum(Table::sizeInBytes);
  }

  /** Counts timers too, and expired entries that are not yet removed. */
  public long entries() {
    return sum(Table::entries);
  }

  /** A bounded step of clean-up, between calls of the operator: it ends all seeks and scans. */
  public void expire() {
    tables.values().forEach(Table::tidy);
  }

  /** Takes time in proportion to the number of pages, and copies none of them. */
  public FrozenState freeze() {
    List<FrozenTable> frozen = new ArrayList<>();
    forEachTable(
        (id, table) -> {
          if (!table.isEmpty()) {
            frozen.add(table.freeze(id));
          }
        });
    return new FrozenState(frozen, shared.openSnapshots());
  }

  /** Takes the restored entries of a table, before the operator opens. */
  public Consumer<StoredEntry> loader(TableId id) {
    Long slice = id.slice();
    return slice == null
        ? table(id.name(), id.kind(), id.stamped())::load
        : sliceSet(id.name(), id.kind()).getOrCreate(slice)::load;
  }

  private Table open(String name, TableKind kind, long ttlMillis) {
    boolean stamped = ttlMillis != FOREVER;
    Table table = table(name, kind, stamped);
    if (table.stamped != stamped) {
      table = restamp(name, table);
      tables.put(name, table);
    }
    table.setTimeToLive(ttlMillis);
    return table;
  }

  /** Copies a restored table that gains or loses its time to live, which then starts now. */
  private Table restamp(String name, Table old) {
    Table table = Table.create(old.kind, !old.stamped, shared);
    long now = shared.clock().getAsLong();
    FrozenTable.Reader reader = old.freeze(new TableId(name, old.kind, null, false)).read(1);
    for (; reader.keyGroup() != FrozenTable.Reader.END; reader.advance()) {
      reader.entry().stamp = now;
      table.load(reader.entry());
    }
    return table;
  }

  private Table table(String name, TableKind kind, boolean stamped) {
    Table table = tables.computeIfAbsent(name, absent -> Table.create(kind, stamped, shared));
    requireKind(name, table.kind, kind);
    return table;
  }

  private SliceSet sliceSet(String name, TableKind kind) {
    SliceSet slices = sliceSets.computeIfAbsent(name, absent -> new SliceSet(kind, shared));
    requireKind(name, slices.kind, kind);
    return slices;
  }

  private static void requireKind(String name, TableKind actual, TableKind wanted) {
    if (actual != wanted) {
      throw new IllegalStateException(
          "The state table '" + name + "' holds " + actual + " and was asked for as " + wanted);
    }
  }

  private long sum(ToLongFunction<Table> measure) {
    long sum = tables.values().stream().mapToLong(measure).sum();
    for (SliceSet slices : sliceSets.values()) {
      sum += slices.tables.values().stream().mapToLong(measure).sum();
    }
    return sum;
  }

  private void forEachTable(BiConsumer<TableId, Table> action) {
    tables.forEach(
        (name, table) -> action.accept(new TableId(name, table.kind, null, table.stamped), table));
    sliceSets.forEach(
        (name, slices) ->
            slices.tables.forEach(
                (slice, table) ->
                    action.accept(new TableId(name, table.kind, slice, false), table)));
  }
}
