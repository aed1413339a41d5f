package dev.millrace.benchmarks.state;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.snapshot.CapturedState;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.store.OperatorState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Prints what checkpoints cost when 1% of the keys have changed, and what a restore costs. The
 * arguments are a folder for the checkpoints, and the number of keys, each with 100 bytes.
 */
public final class CheckpointCost {
  private static final int KEY_GROUPS = 720;
  private static final int VALUE_BYTES = 100;
  private static final int ROUNDS = 5;

  private final LocalState local = new LocalState(StateOptions.DEFAULT);
  private final ByteWriter keyBytes = new ByteWriter();
  private final Key key = new Key();

  private CheckpointCost() {}

  public static void main(String[] arguments) throws IOException {
    new CheckpointCost().run(new FileStorage(Path.of(arguments[0])), Long.parseLong(arguments[1]));
  }

  private void run(Storage storage, long keys) throws IOException {
    List<StateFile> files;
    try (OperatorState state = OperatorState.keyed(local, KEY_GROUPS, () -> 0)) {
      ValueTable table = state.values("values", 0);
      for (long number = 0; number < keys; number++) {
        seek(table, number);
        table.edit(VALUE_BYTES);
      }
      files = state.capture(false).write(storage, "state/first");
      SplittableRandom random = new SplittableRandom(1);
      for (int round = 0; round < ROUNDS; round++) {
        for (long changed = 0; changed < keys / 100; changed++) {
          seek(table, random.nextLong(keys));
          table.edit(VALUE_BYTES);
        }
        long start = System.nanoTime();
        CapturedState captured = state.capture(true);
        double held = millisSince(start);
        files = captured.write(storage, "state/" + round);
        System.out.printf(
            "checkpoint: held %.1f ms, took %.0f ms, wrote %.2f%% of the state%n",
            held,
            millisSince(start),
            100.0 * files.get(files.size() - 1).size() / (keys * (Long.BYTES + VALUE_BYTES)));
      }
    }
    long start = System.nanoTime();
    try (OperatorState state = OperatorState.keyed(local, KEY_GROUPS, () -> 0)) {
      state.restore(storage, files, new KeyGroupRange(0, KEY_GROUPS), "");
      boolean found = seek(state.values("values", 0), 1);
      System.out.printf(
          "restore: %s a key after %.1f ms%n", found ? "found" : "lost", millisSince(start));
    }
  }

  private boolean seek(ValueTable table, long number) {
    keyBytes.reset().writeLong(number);
    return table.seek(key.point(keyBytes));
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
