package dev.millrace.cli;

import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.checkpoint.StoredState;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "state",
    description = "Lists the checkpoints and savepoints in a state folder, or inspects one.")
final class StateCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "DIR", description = "A state folder, or a snapshot in one.")
  private String location = "";

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "An option such as s3.endpoint.")
  private Map<String, String> options = new LinkedHashMap<>();

  StateCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    boolean folder =
        Locations.isRemote(location)
            ? !location.matches(".*/" + SnapshotStore.MANIFESTS + "/[^/]+")
            : Files.isDirectory(Locations.path(location));
    if (folder && !list(Locations.storage(location, options))) {
      return 0;
    }
    inspect(Locations.snapshot(location, options));
    return 0;
  }

  /** Returns whether there is any snapshot. */
  private boolean list(Storage storage) throws IOException {
    JobState job = Locations.tail(storage).state();
    PrintStream out = terminal.out();
    out.printf("Job %s%s%n", job.lineage(), job.finished() ? ", finished" : "");
    out.printf("%-10s  %-20s  %15s  %s%n", "KIND", "TIME", "BYTES", "PATH");
    for (SnapshotInfo snapshot : job.snapshots()) {
      out.printf(
          "%-10s  %-20s  %15s  %s%n",
          snapshot.savepoint() ? "savepoint" : "checkpoint",
          Instant.ofEpochMilli(snapshot.time()).truncatedTo(ChronoUnit.SECONDS),
          size(storage, snapshot),
          storage.describe(snapshot.path()));
    }
    out.println();
    return !job.snapshots().isEmpty();
  }

  private static String size(Storage storage, SnapshotInfo snapshot) throws IOException {
    try {
      Manifest manifest = new SnapshotStore(storage).read(snapshot.path());
      return number(manifest.states().stream().mapToLong(StateCommand::bytes).sum());
    } catch (DamagedStateException e) {
      return "damaged";
    }
  }

  private void inspect(Snapshot snapshot) throws IOException {
    Manifest manifest = snapshot.read();
    PrintStream out = terminal.out();
    out.printf(
        "%s: parallelism %d, %d key groups%s%n",
        snapshot.storage().describe(snapshot.path()),
        manifest.parallelism(),
        manifest.maxParallelism(),
        manifest.finished() ? ", at the end of the input" : "");
    for (StoredState state : manifest.states()) {
      long entries = state.files().stream().mapToLong(StateFile::entries).sum();
      String content =
          state.enumerator() != null
              ? number(state.splits().size()) + " unfinished splits"
              : number(entries) + " entries in " + number(bytes(state)) + " bytes";
      boolean timed = state.watermark() != Long.MIN_VALUE && state.watermark() != Long.MAX_VALUE;
      String watermark = timed ? ", watermark " + Instant.ofEpochMilli(state.watermark()) : "";
      out.printf("  %s (%s): %s%s%n", state.id(), state.description(), content, watermark);
    }
    out.flush();
    new SnapshotStore(snapshot.storage()).verify(manifest);
    out.println("All its files are intact.");
  }

  private static long bytes(StoredState state) {
    return state.distinctFiles().stream().mapToLong(StateFile::size).sum();
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
