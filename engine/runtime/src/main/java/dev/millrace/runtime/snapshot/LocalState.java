package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * What the states in one process share, across restarts of its tasks: the memory budget, the local
 * disk, and the copies of stored files that are on it. Safe for several threads.
 */
public final class LocalState {
  /** For the plan, batches and buffers, whatever the size of the heap. */
  private static final long HEAP_FOR_THE_REST = 24L << 20;

  /** The launchers give the young generation a quarter of the heap, up to this. */
  private static final long MOST_YOUNG = 64L << 20;

  /**
   * Of what is left. The remainder is for users' functions, and keeps the collector from thrashing.
   */
  private static final double SHARE = 2.0 / 3;

  /** The remainder need not grow in step with the heap. */
  private static final double SHARE_OF_AMPLE = 4.0 / 5;

  private static final long AMPLE_FROM = 256L << 20;

  private static final double MOST_FOR_GUIDES = 0.6;

  /** Emptied storage can give a path to other content. */
  private record Identity(String path, long size, int checksum) {
    Identity(StateFile file) {
      this(file.path(), file.size(), file.checksum());
    }
  }

  private final MemoryBudget budget;
  private final GuideCache guides;
  private final LocalDisk disk;
  private final Map<Identity, LocalCopy> copies = new HashMap<>();

  public LocalState(StateOptions options) {
    long heap = Runtime.getRuntime().maxMemory();
    long left = heap - Math.min(heap / 4, MOST_YOUNG) - HEAP_FOR_THE_REST;
    long ample = Math.max(0, left - AMPLE_FROM);
    long derived = Math.max(heap / 8, (long) (SHARE * (left - ample) + SHARE_OF_AMPLE * ample));
    long memory = options.memoryBytes() > 0 ? Math.min(options.memoryBytes(), derived) : derived;
    guides = new GuideCache((long) (MOST_FOR_GUIDES * memory));
    budget = new MemoryBudget(memory, guides::bytes);
    disk = new LocalDisk(options, () -> keepOnly(List.of()));
  }

  public MemoryBudget budget() {
    return budget;
  }

  public long diskBytes() {
    return disk.used();
  }

  /**
   * Returns once these key groups of an operator's files are on the local disk and verified. What
   * is there already is not read again.
   */
  public void prefetch(Storage storage, List<StateFile> files, KeyGroupRange range)
      throws IOException {
    Background.forEach(
        StateFiles.within(files, range),
        file -> {
          LocalCopy copy = open(storage, file);
          try {
            copy.fetch(file.range());
          } finally {
            copy.release();
          }
        });
  }

  /** Drops the copies of all other files, unless a task uses them. */
  public void keepOnly(Collection<StateFile> files) {
    Set<Identity> needed = files.stream().map(Identity::new).collect(Collectors.toSet());
    drop((identity, copy) -> !copy.isShared() && !needed.contains(identity));
  }

  /** The caller must release it. */
  LocalCopy open(Storage storage, StateFile file) throws IOException {
    Origin origin = new Origin(storage, file);
    synchronized (this) {
      LocalCopy known = copies.get(new Identity(file));
      if (known != null) {
        known.setOrigin(origin);
        return known.retain();
      }
    }
    LocalCopy opened = new LocalCopy(origin.readIndex(), disk.newFile(), guides, origin);
    synchronized (this) {
      return copies.computeIfAbsent(new Identity(file), absent -> opened).retain();
    }
  }

  /** Writes a new local file, which the caller must release. */
  LocalCopy write(int maxParallelism, Collection<TableId> tables, Writing writing)
      throws IOException {
    LocalDisk.File file = disk.newFile();
    try {
      int filterBits = guides.filterBits(writing.oneOfMany());
      FileWriter writer =
          new FileWriter(writing.watch(file.appender()), maxParallelism, tables, filterBits);
      writer.addAll(writing.entries(), writing.withRemovals());
      return new LocalCopy(writer.finish(), file, guides, null);
    } catch (IOException | RuntimeException | Error e) {
      file.delete();
      throw e;
    }
  }

  synchronized void remember(StateFile file, LocalCopy copy) {
    copies.computeIfAbsent(new Identity(file), absent -> copy.retain());
  }

  /** For a file that the next checkpoint will not name. */
  void forget(LocalCopy replaced) {
    drop((identity, copy) -> copy == replaced);
  }

  private void drop(BiPredicate<Identity, LocalCopy> unwanted) {
    List<LocalCopy> dropped = new ArrayList<>();
    synchronized (this) {
      copies
          .entrySet()
          .removeIf(it -> unwanted.test(it.getKey(), it.getValue()) && dropped.add(it.getValue()));
    }
    dropped.forEach(LocalCopy::release);
  }
}
