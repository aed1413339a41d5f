package dev.millrace.testkit;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.store.OperatorState;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** One subtask of the operator under test, on a clock and a watermark that the test sets. */
final class Subtask implements UserCodeContext {
  static final int KEY_GROUPS = 128;

  private final Bench bench;
  private final int index;
  private final int parallelism;
  private final OperatorState keyed;
  private final OperatorState unkeyed;
  final Operator operator;

  Subtask(Bench bench, int index, int parallelism, @Nullable Snapshot restored) throws IOException {
    this.bench = bench;
    this.index = index;
    this.parallelism = parallelism;
    LocalState local = new LocalState(StateOptions.DEFAULT);
    this.keyed = OperatorState.keyed(local, KEY_GROUPS, () -> bench.now);
    this.unkeyed = OperatorState.unkeyed(local, KEY_GROUPS, () -> bench.now);
    if (restored != null && restored.schema != null) {
      KeyGroupRange own = KeyGroupRange.of(index, parallelism, KEY_GROUPS);
      keyed.restore(restored.storage, restored.keyed, own, restored.schema);
      unkeyed.restore(restored.storage, restored.unkeyed, own, restored.schema);
    }
    this.operator = bench.node.operator().get();
  }

  void writeTo(Snapshot snapshot) throws IOException {
    operator.beforeSnapshot();
    snapshot.keyed.addAll(keyed.capture(false).write(snapshot.storage, "keyed" + index));
    snapshot.unkeyed.addAll(unkeyed.capture(false).write(snapshot.storage, "unkeyed" + index));
  }

  @Override
  public Output output(int output) {
    return batch -> bench.collect(output, (ObjectBatch) batch);
  }

  @Override
  public OperatorState state() {
    return keyed;
  }

  @Override
  public OperatorState unkeyedState() {
    return unkeyed;
  }

  @Override
  public boolean hasState() {
    return bench.node.state() != null;
  }

  @Override
  public long watermark() {
    return bench.watermark;
  }

  @Override
  public void droppedLate(int records) {
    bench.lateRecords += records;
  }

  @Override
  public int subtask() {
    return index;
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public int maxParallelism() {
    return KEY_GROUPS;
  }

  @Override
  public long snapshotId() {
    return bench.snapshots;
  }

  @Override
  public long now() {
    return bench.now;
  }

  @Override
  public PrintStream standardOutput() {
    return System.out;
  }

  /** Nothing follows the operator under test. */
  @Override
  public void emitWatermark(long watermark) {}

  @Override
  public void markIdle() {}

  @Override
  public void gauge(String name, DoubleSupplier value) {
    bench.gauges.put(List.of(name, index), value);
  }
}
