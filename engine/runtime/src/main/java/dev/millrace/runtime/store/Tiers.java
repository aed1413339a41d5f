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
import java.util.Collection;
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

  /** What an entry takes in memory beyond its bytes in a file, with its links and index slots. */
  private static final int ENTRY_OVERHEAD = 48;

  final Workspace workspace;
  final int maxParallelism;
  final Layers layers;
  final KeyNotes notes = new KeyNotes();
  final ByteWriter scratch = new ByteWriter();

  private final MemoryBudget.Account account;
  private final boolean spills;
  private final Map<TableId, Tiered> tables = new LinkedHashMap<>();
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

  Collection<Tiered> tables() {
    return tables.values();
  }

  Tiered create(TableId id, boolean stamped) {
    Tiered table =
        id.kind() == TableKind.TIMERS
            ? new TieredTimers(id, this)
            : TieredEntries.of(id, this, stamped);
    tables.put(id, table);
    workspace.grow(TABLE_OVERHEAD);
    return table;
  }

  void dropSlice(Tiered slice) {
    TableId id = slice.id;
    tables.remove(id);
    workspace.leaveToSnapshots(slice.memory().sizeInBytes());
    if (warmer != null) {
      warmer.leaveOut(id);
    }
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
    boolean complete =
        !spills || (live != null && (quiet ? changed : 2 * changed) >= live.entries());
    return layers.capture(takeChanges(complete, live), quiet);
  }

  /** Between calls of the operator. */
  void maintain(long warmingNanos) {
    layers.requireIntact();
    for (Tiered table : tables.values()) {
      table.release();
      table.overdue = false;
      table.memory().tidy();
    }
    if (view != null && !layers.isShownBy(view)) {
      closeView();
      if (tables.values().stream().anyMatch(it -> it.memory().timeToLive() != StateStore.FOREVER)) {
        notes.forgetCounts();
      }
    }
    warm(warmingNanos);
    keepToBudget();
  }

  /** Loads tables from the files for a while, if they fit into memory. */
  void warm(long nanos) {
    List<Tiered> partial = tables.values().stream().filter(table -> !table.isWhole()).toList();
    if (partial.isEmpty()) {
      stopWarming();
      closeView();
      return;
    }
    report();
    if (warmer == null) {
      Changes.Size size = view().size(id -> tables.containsKey(id) && !tables.get(id).isWhole());
      toWarm = size.bytes() + size.bytes() / 16 + ENTRY_OVERHEAD * size.entries();
      if (!account.reserve(toWarm)) {
        return;
      }
      warmer = new Warmer(this, partial);
    }
    try {
      notes.forgetCounts();
      long before = sizeInBytes();
      boolean finished = warmer.step(nanos);
      partial.forEach(Tiered::release);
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
      if (over && workspace.keptForSnapshots() > 0) {
        layers.writePending();
        over = report();
      }
      if (spills && (over || workspace.crowded)) {
        tables.values().forEach(table -> table.overdue = table.isPinned());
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
    workspace.crowded = false;
    stopWarming();
    layers.spill(takeChanges(false, null));
    closeView();
    notes.clear();
    List<Tiered> largestFirst =
        tables.values().stream()
            .filter(table -> !table.isPinned())
            .sorted(Comparator.comparingLong(table -> -table.memory().sizeInBytes()))
            .toList();
    long left = largestFirst.stream().mapToLong(table -> table.memory().sizeInBytes()).sum();
    long kept = left / 8;
    for (Tiered table : largestFirst) {
      if (left > kept) {
        left -= table.memory().sizeInBytes();
        table.evict();
      }
    }
    // The operator may not have finished writing the values that its cursors stand on.
    tables.values().forEach(table -> table.memory().markCurrent());
    workspace.grown = false;
    report();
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
    long entries = 0;
    long bytes = 0;
    for (Tiered table : tables.values()) {
      if (!table.isWhole()) {
        return null;
      }
      entries += table.memory().entries();
      bytes += table.memory().arena.liveBytes();
    }
    return new Changes.Size(entries, bytes);
  }

  private boolean report() {
    long bytes = workspace.keptForSnapshots();
    long spillable = 0;
    for (Tiered table : tables.values()) {
      long size = table.memory().sizeInBytes();
      bytes += TABLE_OVERHEAD + size;
      spillable += spills && !table.isPinned() ? size : 0;
    }
    return account.report(bytes, spillable);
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
