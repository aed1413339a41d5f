package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.snapshot.CapturedState;
import dev.millrace.runtime.snapshot.Changes;
import dev.millrace.runtime.snapshot.Layers;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.snapshot.MemoryBudget;
import dev.millrace.runtime.snapshot.StoredView;
import dev.millrace.runtime.snapshot.TableId;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Moves the tables of one operator between memory and files, as the process's budget allows. */
final class Tiers {
  private static final long MOST_UNREPORTED = 1 << 20;

  /** The objects of a table, apart from its pages and index. */
  private static final int TABLE_OVERHEAD = 800;

  /**
   * What an entry takes in memory beyond its bytes in a file, with its links, index slots and
   * headroom.
   */
  private static final int ENTRY_OVERHEAD = 56;

  /** Of an operator's memory, what its busiest table may take and yet stay through a spill. */
  private static final double MOST_FOR_BUSIEST = 0.6;

  final Workspace workspace;
  final int maxParallelism;
  final Layers layers;
  final KeyNotes notes = new KeyNotes();
  final ByteWriter scratch = new ByteWriter();

  private final MemoryBudget.Account account;
  private final boolean spills;
  private final Map<TableId, Tiered> tables = new LinkedHashMap<>();
  private final Map<String, SliceSet> sliceSets = new HashMap<>();
  private final Map<String, Long> sliceFloors = new HashMap<>();

  /** Null while no table needs it. */
  private @Nullable StoredView view;

  private long views;
  private @Nullable Warmer warmer;
  private long toWarm;

  Tiers(LocalState local, int maxParallelism, LongSupplier clock, boolean spills) {
    this.workspace = new Workspace(clock, Math.min(MOST_UNREPORTED, local.budget().limit() / 64));
    this.maxParallelism = maxParallelism;
    this.layers = new Layers(local, maxParallelism);
    this.account = local.budget().open();
    this.spills = spills;
  }

  Tiered create(TableId id, boolean stamped) {
    Tiered table =
        id.kind() == TableKind.TIMERS
            ? new TieredTimers(id, this)
            : TieredEntries.of(id, this, stamped);
    enter(table);
    return table;
  }

  SliceSet slices(TableId id) {
    return sliceSets.computeIfAbsent(id.name(), absent -> new SliceSet(id.head(), this));
  }

  void enter(Tiered table) {
    tables.put(table.id, table);
    workspace.grow(TABLE_OVERHEAD);
  }

  void leave(Tiered slice) {
    tables.remove(slice.id);
    workspace.leaveToSnapshots(slice.memory().sizeInBytes());
    if (warmer != null) {
      warmer.leaveOut(slice.id);
    }
  }

  boolean isWhole() {
    return sliceSets.values().stream().noneMatch(SliceSet::mayHaveDormant)
        && tables.values().stream().allMatch(Tiered::isWhole);
  }

  long countEntries() {
    sliceSets.values().forEach(SliceSet::wakeAll);
    return tables.values().stream().mapToLong(Tiered::countEntries).sum();
  }

  void raiseFloor(String family, long floor) {
    sliceFloors.merge(family, floor, Math::max);
  }

  StoredView view() {
    if (view == null) {
      view = layers.view();
      views++;
    }
    return view;
  }

  /** Changes whenever there is a new view. */
  long views() {
    return view == null ? views + 1 : views;
  }

  long sizeInBytes() {
    return tables.values().stream().mapToLong(table -> table.memory().sizeInBytes()).sum();
  }

  /** Between calls of the operator. A state that is mostly new is written whole. */
  CapturedState capture(boolean quiet) {
    long changed = 0;
    for (Tiered table : tables.values()) {
      table.release();
      changed += table.memory().changedEntries();
    }
    Changes.Size live = liveSize();
    // Whoever waits for a quiet checkpoint would rather fetch a little more than a long list of
    // files.
    double mostly = quiet ? 2.0 / 3 : 0.5;
    boolean complete = !spills || (live != null && changed >= mostly * live.entries());
    return layers.capture(takeChanges(complete, live), quiet);
  }

  /** Between calls of the operator. */
  void maintain(long warmingNanos) {
    layers.requireIntact();
    for (Tiered table : tables.values()) {
      table.release();
      table.needsCare = false;
      table.memory().tidy();
    }
    if (view != null && !layers.isShownBy(view)) {
      closeView();
      if (tables.values().stream().anyMatch(it -> it.memory().timeToLive() != StateStore.FOREVER)) {
        notes.forgetCounts();
      }
    }
    workspace.spare.recycle();
    warm(warmingNanos);
    putIdleToSleep();
    keepToBudget();
  }

  /** Between calls of the operator. */
  void putIdleToSleep() {
    if (warmer == null) {
      sliceSets.values().forEach(SliceSet::putIdleToSleep);
    }
  }

  /** Loads tables from the files for a while, if they fit into memory. */
  void warm(long nanos) {
    if (isWhole()) {
      stopWarming();
      closeView();
      return;
    }
    report();
    if (warmer == null) {
      Changes.Size size = view().size(id -> !isWhole(id));
      long dormant = sliceSets.values().stream().mapToLong(SliceSet::dormant).sum();
      toWarm =
          size.bytes()
              + size.bytes() / 16
              + ENTRY_OVERHEAD * size.entries()
              + TABLE_OVERHEAD * dormant;
      if (!account.reserve(toWarm)) {
        return;
      }
      sliceSets.values().forEach(SliceSet::wakeAllForGood);
      warmer =
          new Warmer(this, tables.values().stream().filter(table -> !table.isWhole()).toList());
    }
    try {
      notes.forgetCounts();
      long before = sizeInBytes();
      boolean finished = warmer.step(nanos);
      tables.values().forEach(Tiered::release);
      toWarm = Math.max(0, toWarm - (sizeInBytes() - before));
      report();
      account.reserve(toWarm);
      if (finished) {
        stopWarming();
        notes.clear();
        closeView();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** May be called in the middle of any work of the operator, and disturbs no cursor. */
  void keepToBudget() {
    workspace.grown = false;
    try {
      boolean over = report();
      if (over && workspace.spare.sizeInBytes() > 0) {
        workspace.spare.giveUp(account.excess());
        over = report();
      }
      if (over && workspace.keptForSnapshots() > 0 && account.isShort()) {
        layers.writePending();
        over = report();
      }
      if (spills && (over || workspace.crowded)) {
        tables.values().forEach(table -> table.needsCare = table.isPinned());
        if (workspace.crowded || account.mustSpill()) {
          spill();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes all changes to a local file, then frees the largest tables: most of the memory. */
  void spill() throws IOException {
    boolean crowded = workspace.crowded;
    workspace.crowded = false;
    stopWarming();
    layers.spill(takeChanges(false, null));
    closeView();
    notes.clear();
    Tiered busiest = busiestIfSmall();
    List<Tiered> largestFirst =
        tables.values().stream()
            .filter(table -> !table.isPinned() && (crowded || table != busiest))
            .sorted(Comparator.comparingLong(table -> -spillable(table)))
            .toList();
    long left = largestFirst.stream().mapToLong(Tiers::spillable).sum();
    long kept = left / 8;
    for (Tiered table : largestFirst) {
      if (left > kept) {
        left -= spillable(table);
        table.evict();
      }
    }
    sliceSets.values().forEach(SliceSet::noteSpill);
    // The operator may not have finished writing the values that its cursors stand on.
    tables.values().forEach(table -> table.memory().markCurrent());
    workspace.grown = false;
    report();
  }

  /** The table that has had most of all uses, such as a join's smaller input. Counts anew. */
  private @Nullable Tiered busiestIfSmall() {
    long uses = tables.values().stream().mapToLong(table -> table.uses).sum();
    long bytes = tables.values().stream().mapToLong(Tiers::spillable).sum();
    Tiered busiest = null;
    for (Tiered table : tables.values()) {
      if (table.uses > uses - uses / 4 && spillable(table) < MOST_FOR_BUSIEST * bytes) {
        busiest = table;
      }
      table.uses = 0;
    }
    return busiest;
  }

  void close() {
    closeView();
    account.close();
    layers.close();
  }

  private Changes takeChanges(boolean complete, Changes.@Nullable Size live) {
    Changes changes = Capture.of(this, tables.values(), complete, sliceFloors, live);
    sliceFloors.clear();
    return changes;
  }

  private Changes.@Nullable Size liveSize() {
    if (!isWhole()) {
      return null;
    }
    long entries = 0;
    long bytes = 0;
    for (Tiered table : tables.values()) {
      entries += table.memory().entries();
      bytes += table.memory().arena.liveBytes();
    }
    return new Changes.Size(entries, bytes);
  }

  private boolean report() {
    long bytes = workspace.keptForSnapshots() + workspace.spare.sizeInBytes();
    long spillable = 0;
    for (Tiered table : tables.values()) {
      bytes += TABLE_OVERHEAD + claimed(table.memory());
      spillable += spills && !table.isPinned() ? spillable(table) : 0;
    }
    return account.report(bytes, spillable, workspace.spare.sizeInBytes());
  }

  /** A slice that has been spilled loses its objects too, between two calls of the operator. */
  private static long spillable(Tiered table) {
    Table memory = table.memory();
    boolean sleeps = table.id.slice() != null && (table.isWhole() || !memory.isEmpty());
    return claimed(memory) + (sleeps ? TABLE_OVERHEAD : 0);
  }

  private static long claimed(Table memory) {
    return memory.sizeInBytes() + memory.headroomBytes();
  }

  private boolean isWhole(TableId head) {
    SliceSet slices = head.slice() == null ? null : sliceSets.get(head.name());
    Tiered table = tables.get(head);
    return slices != null ? slices.isWhole() : table == null || table.isWhole();
  }

  private void stopWarming() {
    if (warmer != null) {
      warmer = null;
      account.reserve(0);
    }
  }

  private void closeView() {
    if (view != null) {
      view.close();
      view = null;
    }
  }
}
