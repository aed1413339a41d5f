package dev.millrace.runtime.store;

import dev.millrace.runtime.snapshot.CapturedState;
import dev.millrace.runtime.snapshot.LiveEntry;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The tables of one operator in one subtask. Only the task's thread uses it. */
public final class OperatorState implements StateStore, AutoCloseable {
  /** Less than this is loaded before the task starts. */
  private static final long SMALL_BYTES = 1 << 19;

  private static final long WARMING_NANOS = 20_000_000;
  private static final long HASTY_WARMING_NANOS = 60_000_000;

  final Tiers tiers;

  private final boolean keyed;
  private final Map<String, Tiered> tables = new LinkedHashMap<>();

  private @Nullable String restoredSchema;
  private boolean closed;

  /**
   * The restored files are checked from the first upkeep on, so as not to slow the first records.
   */
  private boolean unverified;

  private OperatorState(LocalState local, int maxParallelism, LongSupplier clock, boolean keyed) {
    this.tiers = new Tiers(local, maxParallelism, clock, keyed);
    this.keyed = keyed;
  }

  /** With a budget of its own, for a harness. */
  public OperatorState(int maxParallelism, LongSupplier clock) {
    this(new LocalState(StateOptions.DEFAULT), maxParallelism, clock, true);
  }

  /** The clock gives the processing time by which entries expire. */
  public static OperatorState keyed(LocalState local, int maxParallelism, LongSupplier clock) {
    return new OperatorState(local, maxParallelism, clock, true);
  }

  /** State that every subtask restores in full. It stays in memory, and is written as one file. */
  public static OperatorState unkeyed(LocalState local, int maxParallelism, LongSupplier clock) {
    return new OperatorState(local, maxParallelism, clock, false);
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
    return (TimerQueue) table(new TableId(name, TableKind.TIMERS, null), false);
  }

  @Override
  public void prefetch(Keys keys, int from, int to) {
    for (Tiered table : tables.values()) {
      if (table instanceof TieredEntries<?> entries) {
        entries.prefetch(keys, from, to);
      }
    }
  }

  @Override
  public @Nullable String restoredSchema() {
    return restoredSchema;
  }

  /**
   * Takes over a range of key groups, before the operator opens. The files become this state's own,
   * and are read later. Only if they have another number of key groups are their entries copied.
   *
   * @param files those of all subtasks that the operator had
   */
  public void restore(
      Storage storage, List<StateFile> files, KeyGroupRange range, @Nullable String schema)
      throws IOException {
    restoredSchema = schema;
    if (files.isEmpty()) {
      return;
    }
    if (!keyed) {
      for (StateFile file : files) {
        copy(storage, List.of(file), new KeyGroupRange(0, tiers.maxParallelism));
      }
    } else if (files.get(0).maxParallelism() != tiers.maxParallelism) {
      copy(storage, files, range);
    } else {
      tiers.layers.restore(storage, files, range);
      tiers.view().tables().forEach(this::findInFiles);
      if (tiers.layers.bytes() <= SMALL_BYTES) {
        tiers.layers.verify();
        tiers.warm(Long.MAX_VALUE);
      } else {
        unverified = true;
      }
    }
  }

  /**
   * Takes the changes since the last call, between calls of the operator. It copies no page.
   *
   * @param quiet whether the checkpoint must add little more than those changes to the storage
   */
  public CapturedState capture(boolean quiet) {
    return tiers.capture(quiet);
  }

  /** For a barrier whose checkpoint holds no state, which is when merges take effect. */
  public void skipCapture() {
    tiers.layers.installMerges();
  }

  /** A bounded step of upkeep, between calls of the operator: it ends all seeks and scans. */
  public void maintain() {
    maintain(WARMING_NANOS);
  }

  /** Likewise, for a task that is behind, and will catch up only once its state is in memory. */
  public void maintainInHaste() {
    maintain(HASTY_WARMING_NANOS);
  }

  private void maintain(long warmingNanos) {
    if (unverified) {
      unverified = false;
      tiers.layers.verifyInBackground();
    }
    tiers.maintain(warmingNanos);
  }

  /** The memory that pages and indexes take. */
  public long sizeInBytes() {
    return tiers.sizeInBytes();
  }

  /** With the files, if any table is not all in memory. Those may hold outdated entries. */
  public long totalBytes() {
    return sizeInBytes() + (tiers.isWhole() ? 0 : tiers.layers.bytes());
  }

  /** Counts timers too, and expired entries that are not yet removed. It may read every file. */
  public long entries() {
    return tiers.countEntries();
  }

  /** What has been captured can still be written. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      tiers.close();
    }
  }

  private void findInFiles(TableId head, boolean stamped) {
    if (head.slice() == null) {
      table(head, stamped).evict();
    } else {
      tiers.slices(head).trustFiles();
    }
  }

  private void copy(Storage storage, List<StateFile> files, KeyGroupRange range)
      throws IOException {
    Key key = new Key();
    StateFiles.forEach(
        storage,
        files,
        entry -> {
          key.point(entry.key().array(), entry.key().offset(), entry.key().length());
          if (range.contains(KeyGroupRange.keyGroup(key.hash(), tiers.maxParallelism))) {
            if (tiers.workspace.grown) {
              tiers.keepToBudget();
              tiers.putIdleToSleep();
            }
            table(entry.table(), entry.stamp() != LiveEntry.NO_STAMP)
                .add(key, entry.subkey(), entry.value(), entry.stamp());
          }
        });
  }

  private Tiered open(String name, TableKind kind, long ttlMillis) {
    TieredEntries<?> table =
        (TieredEntries<?>) table(new TableId(name, kind, null), ttlMillis != FOREVER);
    table.setTimeToLive(ttlMillis);
    return table;
  }

  private Tiered table(TableId id, boolean stamped) {
    Long slice = id.slice();
    if (slice != null) {
      return sliceSet(id.name(), id.kind()).getOrCreate(slice);
    }
    Tiered table = tables.computeIfAbsent(id.name(), absent -> tiers.create(id, stamped));
    requireKind(id.name(), table.id.kind(), id.kind());
    return table;
  }

  private SliceSet sliceSet(String name, TableKind kind) {
    SliceSet slices = tiers.slices(new TableId(name, kind, 0L));
    requireKind(name, slices.id.kind(), kind);
    return slices;
  }

  private static void requireKind(String name, TableKind actual, TableKind wanted) {
    if (actual != wanted) {
      throw new IllegalStateException(
          "The state table '" + name + "' holds " + actual + " and was asked for as " + wanted);
    }
  }
}
