package dev.millrace.runtime.testing;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays scripts to an operator's subtasks, with the disturbances that a seed chooses. */
final class Run {
  static final int MAX_PARALLELISM = 24;
  private static final int MAX_SUBTASKS = 4;
  private static final int CLEAN_UP_STEPS = 50;
  private static final int MOST_RESTORES = 60;

  private final Collected collected = new Collected();
  private final List<Subtask> subtasks = new ArrayList<>();
  private final Random random;
  private final double splitChance;
  private final double restoreChance;
  private OperatorHarness harness;
  private long watermark = Long.MIN_VALUE;
  private long now;

  /** Trial 0 is undisturbed, and trial 1 splits and restores wherever it can. */
  Run(OperatorHarness harness, int trial) {
    this.harness = harness;
    this.random = new Random(0x9E3779B97F4A7C15L * trial);
    this.splitChance = trial <= 1 ? trial : random.nextDouble();
    this.restoreChance = trial <= 1 ? trial : random.nextDouble() / 2;
    start(trial == 0 ? 1 : 1 + random.nextInt(MAX_SUBTASKS), new MemoryStorage(), List.of(), null);
  }

  void play(Script script) {
    List<Script.Step> steps = script.steps;
    double restores = Math.min(restoreChance, (double) MOST_RESTORES / Math.max(1, steps.size()));
    for (int at = 0; at < steps.size(); at++) {
      Script.Step step = steps.get(at);
      if (step instanceof Script.Row first) {
        RowBatchBuilder rows = new RowBatchBuilder(harness.inputs.get(first.input()).types());
        rows.addRow(first.change(), first.values());
        while (at + 1 < steps.size()
            && steps.get(at + 1) instanceof Script.Row row
            && row.input() == first.input()
            && !rows.isFull()
            && random.nextDouble() >= splitChance) {
          rows.addRow(row.change(), row.values());
          at++;
        }
        process(first.input(), rows.build());
      } else if (step instanceof Script.Watermark mark) {
        advanceWatermark(mark.time());
      } else if (step instanceof Script.Clock clock) {
        flush();
        now = clock.time();
      }
      subtasks.forEach(Subtask::wakeUp);
      disturb(restores);
    }
    if (script.ends) {
      advanceWatermark(Operator.END_OF_TIME);
      subtasks.forEach(subtask -> subtask.operator.finish());
    }
    flush();
  }

  /** Moves the state to another operator. Only what that one emits counts as changes. */
  void edit(OperatorHarness edited) {
    rescale(edited, subtasks.size() % MAX_SUBTASKS + 1);
  }

  Result end() {
    long entries = 0;
    long bytes = 0;
    for (Subtask subtask : subtasks) {
      subtask.operator.beforeSnapshot();
      IntStream.range(0, CLEAN_UP_STEPS).forEach(step -> subtask.state().maintain());
      entries += subtask.state().entries();
      bytes += subtask.state().sizeInBytes();
      subtask.operator.close();
    }
    long passed = subtasks.stream().mapToLong(each -> each.passedWatermark).min().orElseThrow();
    return new Result(
        collected.rows(), collected.changes, collected.droppedLate, passed, entries, bytes);
  }

  private void disturb(double restores) {
    if (random.nextDouble() < restores) {
      rescale(harness, (subtasks.size() + random.nextInt(MAX_SUBTASKS - 1)) % MAX_SUBTASKS + 1);
    } else if (random.nextDouble() < splitChance / 2) {
      flush();
      subtasks.forEach(subtask -> subtask.state().maintain());
    }
  }

  private void flush() {
    subtasks.forEach(subtask -> subtask.operator.flush());
  }

  private void process(int input, RowBatch batch) {
    Keys keys = harness.inputs.get(input).keys().get().keys(batch);
    for (Subtask subtask : subtasks) {
      KeyGroupRange range = KeyGroupRange.of(subtask.subtask(), subtasks.size(), MAX_PARALLELISM);
      int[] own =
          IntStream.range(0, batch.size())
              .filter(
                  row -> range.contains(KeyGroupRange.keyGroup(keys.hash(row), MAX_PARALLELISM)))
              .toArray();
      if (own.length > 0) {
        subtask.operator.process(input, batch.select(own, own.length));
      }
    }
  }

  private void advanceWatermark(long time) {
    if (time > watermark) {
      watermark = time;
      subtasks.forEach(subtask -> subtask.advanceWatermark(time));
    }
  }

  private void rescale(OperatorHarness next, int parallelism) {
    Storage storage = new MemoryStorage();
    List<StateFile> files = new ArrayList<>();
    try {
      for (Subtask subtask : subtasks) {
        subtask.operator.beforeSnapshot();
        files.addAll(subtask.state().capture(false).write(storage, "state/" + subtask.subtask()));
        subtask.operator.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String schema = harness.schema;
    if (!next.equals(harness)) {
      harness = next;
      collected.changes.clear();
      collected.checksRetractions = false;
    }
    start(parallelism, storage, files, schema);
  }

  private void start(
      int parallelism, Storage storage, List<StateFile> files, @Nullable String schema) {
    long passed =
        subtasks.stream().mapToLong(each -> each.passedWatermark).min().orElse(Long.MIN_VALUE);
    subtasks.clear();
    for (int index = 0; index < parallelism; index++) {
      Subtask subtask =
          new Subtask(harness.factory.get(), index, parallelism, watermark, () -> now, collected);
      KeyGroupRange range = KeyGroupRange.of(index, parallelism, MAX_PARALLELISM);
      try {
        subtask.state().restore(storage, files, range, schema);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      subtask.passedWatermark = passed;
      subtask.operator.open(subtask);
      subtasks.add(subtask);
    }
  }
}
