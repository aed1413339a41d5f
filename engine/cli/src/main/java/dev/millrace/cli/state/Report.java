package dev.millrace.cli.state;

import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.checkpoint.StoredState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateSizes;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Tells people what one snapshot holds. */
final class Report {
  private static final int LONGEST_KEY = 200;

  private final Storage storage;
  private final PrintStream out;

  Report(Storage storage, PrintStream out) {
    this.storage = storage;
    this.out = out;
  }

  void heading(Snapshot snapshot, Manifest manifest) {
    out.printf(
        "%s: parallelism %d, %d key groups%s%n",
        snapshot.describe(),
        manifest.parallelism(),
        manifest.maxParallelism(),
        manifest.finished() ? ", at the end of the input" : "");
  }

  void verify(List<StoredState> states) throws IOException {
    for (StoredState state : states) {
      summary(state, number(storedBytes(state)) + " bytes in files");
    }
    out.flush();
    new SnapshotStore(storage).verify(states);
    out.println("All its files are intact.");
  }

  void sizes(List<StoredState> states, int top) throws IOException {
    for (StoredState state : states) {
      StateSizes sizes = StateSizes.of(storage, state.files(), top);
      long unkeyed = state.unkeyedFiles().stream().mapToLong(StateFile::size).sum();
      summary(
          state,
          "%s keyed entries of %s bytes, %s bytes in files"
              .formatted(
                  number(sizes.entries()), number(sizes.bytes()), number(storedBytes(state))));
      sizes.bytesByTable().forEach((table, bytes) -> line(bytes, "table " + table));
      if (unkeyed > 0) {
        line(unkeyed, "files of operator state");
      }
      if (sizes.entries() > 0 && top > 0) {
        printKeyGroups(sizes.bytesByKeyGroup(), top);
        printKeys(state, sizes.largestKeys());
      }
      out.flush();
    }
  }

  private void printKeyGroups(Map<Integer, Long> groups, int top) {
    out.printf("    The largest of %s key groups with entries:%n", number(groups.size()));
    groups.entrySet().stream()
        .sorted(Map.Entry.<Integer, Long>comparingByValue().reversed())
        .limit(top)
        .forEach(group -> line(group.getValue(), "key group " + group.getKey()));
  }

  private void printKeys(StoredState state, List<StateSizes.KeySize> keys) throws IOException {
    EntryReader reader = EntryReader.of(storage, state);
    out.println("    The largest keys:");
    for (StateSizes.KeySize size : keys) {
      String key = EntryLines.JSON.writeValueAsString(reader.key(size.key()));
      line(
          size.bytes(),
          "%s in %s, key group %d, %s %s"
              .formatted(
                  key.length() > LONGEST_KEY ? key.substring(0, LONGEST_KEY) + "..." : key,
                  size.table().name(),
                  size.keyGroup(),
                  number(size.entries()),
                  size.entries() == 1 ? "entry" : "entries"));
    }
  }

  private void summary(StoredState state, String content) {
    boolean timed = state.watermark() != Long.MIN_VALUE && state.watermark() != Long.MAX_VALUE;
    out.printf(
        "  %s (%s): %s%s%n",
        state.id(),
        state.description(),
        state.enumerator() != null ? number(state.splits().size()) + " unfinished splits" : content,
        timed ? ", watermark " + Instant.ofEpochMilli(state.watermark()) : "");
  }

  private void line(long bytes, String what) {
    out.printf("    %15s  %s%n", number(bytes), what);
  }

  static long storedBytes(StoredState state) {
    return state.distinctFiles().stream().mapToLong(StateFile::size).sum();
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
