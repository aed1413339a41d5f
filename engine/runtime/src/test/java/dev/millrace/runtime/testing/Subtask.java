package dev.millrace.runtime.testing;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.store.OperatorState;
import java.io.PrintStream;
import java.util.function.LongSupplier;

/** One instance of the operator under test, with the context that the runtime would give it. */
final class Subtask implements OperatorContext {
  private static final int MAX_WAKE_UPS = 100_000;
  private static final long LITTLE_MEMORY = 2000;

  final Operator operator;
  long passedWatermark = Long.MIN_VALUE;

  private final int index;
  private final int parallelism;
  private final LongSupplier clock;
  private final Collected collected;
  private final OperatorState state;
  private long watermark;

  Subtask(
      Operator operator,
      int index,
      int parallelism,
      long watermark,
      LongSupplier clock,
      Collected collected) {
    this.operator = operator;
    this.index = index;
    this.parallelism = parallelism;
    this.watermark = watermark;
    this.clock = clock;
    this.collected = collected;
    // The second subtask is short of memory, so every operator also meets state that has spilled.
    StateOptions options =
        index == 1
            ? new StateOptions(LITTLE_MEMORY, StateOptions.DEFAULT.folders(), 0)
            : StateOptions.DEFAULT;
    this.state = OperatorState.keyed(new LocalState(options), Run.MAX_PARALLELISM, clock);
  }

  void advanceWatermark(long time) {
    watermark = time;
    passedWatermark = Math.max(passedWatermark, operator.onWatermark(time));
  }

  void wakeUp() {
    for (int calls = 0; operator.nextWakeUp() <= now(); calls++) {
      if (calls == MAX_WAKE_UPS) {
        throw new AssertionError("The operator keeps asking to be woken at " + now());
      }
      operator.onProcessingTime(now());
    }
  }

  @Override
  public Output output(int output) {
    return output == 0 ? collected::add : batch -> {};
  }

  @Override
  public OperatorState state() {
    return state;
  }

  @Override
  public long watermark() {
    return watermark;
  }

  @Override
  public void droppedLate(int records) {
    collected.droppedLate += records;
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
  public long now() {
    return clock.getAsLong();
  }

  @Override
  public PrintStream standardOutput() {
    return System.out;
  }
}
