package dev.millrace.runtime.metrics;

import dev.millrace.runtime.metrics.SubtaskFigures.Backlog;
import dev.millrace.runtime.metrics.SubtaskFigures.InputWatermark;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one node does in one subtask. Its task writes, once for each batch; any thread reads. */
public final class StepMeters {
  private static final long BACKLOG_NANOS = TimeUnit.SECONDS.toNanos(1);

  public final AtomicLong recordsIn = new AtomicLong();
  public final AtomicLong recordsOut = new AtomicLong();
  public final AtomicLong lateRecords = new AtomicLong();
  public final AtomicLong unreadableRecords = new AtomicLong();
  public final AtomicLong stateBytes = new AtomicLong();
  public final AtomicLong watermarkIn = new AtomicLong(Long.MIN_VALUE);
  public final AtomicLong watermarkOut = new AtomicLong(Long.MIN_VALUE);
  public final Stopwatch busy = new Stopwatch();

  /** The metrics of a user's function, by name. */
  public final Map<String, DoubleSupplier> gauges = new ConcurrentHashMap<>();

  final int node;
  final int subtask;
  final long claim;
  private final TaskClock clock;
  private volatile Supplier<List<InputWatermark>> inputs =
      () -> List.of(InputWatermark.of(watermarkIn.get(), false));
  private volatile @Nullable Backlog backlog;
  private volatile boolean closed;
  private long backlogDue;

  StepMeters(long claim, int node, int subtask, TaskClock clock) {
    this.claim = claim;
    this.node = node;
    this.subtask = subtask;
    this.clock = clock;
  }

  /** For the first node of a chain, which has any number of inputs. */
  public void watchInputs(Supplier<List<InputWatermark>> watermarks) {
    inputs = watermarks;
  }

  public boolean isBacklogDue() {
    return TaskClock.now() >= backlogDue;
  }

  /** Called between batches, so that each record counts as either read or waiting. */
  public void setBacklog(long records, long remaining, int splits) {
    backlogDue = TaskClock.now() + BACKLOG_NANOS;
    backlog =
        new Backlog(
            records < 0 ? null : records,
            remaining < 0 ? null : remaining,
            recordsIn.get(),
            splits,
            System.currentTimeMillis());
  }

  public void close() {
    closed = true;
    // These hold on to the task's operators, and so to its state.
    gauges.clear();
  }

  boolean isClosed() {
    return closed;
  }

  SubtaskFigures read() {
    long watermark = watermarkOut.get();
    return new SubtaskFigures(
        node,
        subtask,
        recordsIn.get(),
        recordsOut.get(),
        busy.millis(),
        clock.idle.millis(),
        clock.backPressured.millis(),
        lateRecords.get(),
        unreadableRecords.get(),
        stateBytes.get(),
        watermark == Long.MIN_VALUE ? null : watermark,
        inputs.get(),
        backlog);
  }
}
