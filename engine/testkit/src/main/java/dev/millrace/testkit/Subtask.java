package dev.millrace.testkit;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.state.KeyGroupRange;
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
    this.keyed = new OperatorState(KEY_GROUPS, () -> bench.now);
    this.unkeyed = new OperatorState(KEY_GROUPS, () -> bench.now);
    if (restored != null && restored.schema != null) {
      KeyGroupRange own = KeyGroupRange.of(index, parallelism, KEY_GROUPS);
      StateFiles.restore(keyed, restored.storage, restored.keyed, own, restored.schema);
      StateFiles.restore(
          unkeyed,
          restored.storage,
          restored.unkeyed,
          new KeyGroupRange(0, KEY_GROUPS),
          restored.schema);
    }
    this.operator = bench.node.operator().get();
  }

  void writeTo(Snapshot snapshot) throws IOException {
    operator.beforeSnapshot();
    if (keyed.entries() > 0) {
      snapshot.keyed.add(StateFiles.capture(keyed).write(snapshot.storage, "keyed" + index));
    }
    if (unkeyed.entries() > 0) {
      snapshot.unkeyed.add(StateFiles.capture(unkeyed).write(snapshot.storage, "unkeyed" + index));
    }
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
