package dev.millrace.runtime.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.dataflow.KeyExtractor;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tests that an operator's result depends on neither batches, snapshots nor parallelism.
 *
 * <pre>{@code
 * Result result =
 *     OperatorHarness.of(() -> new Sum(...))
 *         .input(List.of(STRING, BIGINT), 0)
 *         .check(new Script().insert("a", 1).watermark(5).insert("a", 2));
 * assertThat(result.rows()).containsExactly("[a, 3]");
 * }</pre>
 */
public final class OperatorHarness {
  record Input(List<DataType> types, Supplier<? extends KeyExtractor> keys) {}

  final Supplier<? extends Operator> factory;
  final List<Input> inputs = new ArrayList<>();
  @Nullable String schema;
  private int trials = 12;

  private OperatorHarness(Supplier<? extends Operator> factory) {
    this.factory = factory;
  }

  public static OperatorHarness of(Supplier<? extends Operator> factory) {
    return new OperatorHarness(factory);
  }

  /** Adds the next input, partitioned by these columns. With none, one subtask gets it all. */
  public OperatorHarness input(List<DataType> types, int... keyColumns) {
    return input(types, () -> new RowKeys(types, keyColumns));
  }

  public OperatorHarness input(List<DataType> types, Supplier<? extends KeyExtractor> keys) {
    inputs.add(new Input(types, keys));
    return this;
  }

  /** The schema of the operator's state, which an operator that restores it is told. */
  public OperatorHarness schema(String stateSchema) {
    schema = stateSchema;
    return this;
  }

  public OperatorHarness trials(int count) {
    trials = count;
    return this;
  }

  /** Runs once: one subtask, no snapshot, and neighbouring rows of an input in one batch. */
  public Result run(Script script) {
    return play(0, script);
  }

  /**
   * Runs as {@link #run} does and returns that result, after seeded trials have given the same rows
   * and the same count of late ones. Trials split batches anywhere, and between any two steps may
   * write state files and restore them at another parallelism.
   */
  public Result check(Script script) {
    return compare(trial -> play(trial, script));
  }

  /**
   * Plays one script here, restores the state under an edited operator and plays another there, in
   * trials as {@link #check} does. The result's changes are those after the edit.
   */
  public Result checkEdit(Script before, OperatorHarness edited, Script after) {
    before.keepOpen();
    return compare(
        trial -> {
          Run run = new Run(this, trial);
          run.play(before);
          run.edit(edited);
          run.play(after);
          return run.end();
        });
  }

  private Result play(int trial, Script script) {
    Run run = new Run(this, trial);
    run.play(script);
    return run.end();
  }

  private Result compare(IntFunction<Result> trialResults) {
    Result plain = trialResults.apply(0);
    for (int trial = 1; trial <= trials; trial++) {
      Result disturbed = trialResults.apply(trial);
      assertThat(disturbed.rows()).as("rows of trial %d", trial).isEqualTo(plain.rows());
      assertThat(disturbed.droppedLate())
          .as("late rows of trial %d", trial)
          .isEqualTo(plain.droppedLate());
    }
    return plain;
  }
}
