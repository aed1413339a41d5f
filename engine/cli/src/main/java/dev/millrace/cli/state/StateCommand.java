package dev.millrace.cli.state;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Savepoints;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.StoredState;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "state",
    description = "Lists the checkpoints and savepoints in a state folder, or inspects one.",
    footer = "%nExample: millrace state state --entries --state totals/aggregate")
public final class StateCommand implements Callable<Integer> {
  private final PrintStream out;
  private final BiFunction<String, Map<String, String>, Storage> opener;

  @Parameters(
      paramLabel = "DIR",
      description = "A snapshot, or a state folder for its newest one. A path or an s3:// URI.")
  private String location = "";

  @ArgGroup private View view = new View();

  @Option(
      names = "--state",
      paramLabel = "ID",
      description = "Looks only at the state with this id.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "How many key groups and keys --sizes shows for each state. Default: 10.")
  private int top = 10;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "An option such as s3.endpoint.")
  private Map<String, String> options = new LinkedHashMap<>();

  private static final class View {
    @Option(names = "--sizes", description = "Shows sizes by state, table, key group and key.")
    boolean sizes;

    @Option(names = "--entries", description = "Prints the entries, as JSON lines.")
    boolean entries;
  }

  /** The opener takes a folder's path or URI, and the options. */
  public StateCommand(PrintStream out, BiFunction<String, Map<String, String>, Storage> opener) {
    this.out = out;
    this.opener = opener;
  }

  @Override
  public Integer call() throws IOException {
    if (top < 0 || top > JobSettings.KEY_GROUP_LIMIT) {
      throw new RefusedException(
          "--top takes a number from 0 to " + JobSettings.KEY_GROUP_LIMIT + ".");
    }
    Function<String, Storage> folders = it -> opener.apply(it, options);
    if (!view.sizes && !view.entries && !Snapshot.namesManifest(location)) {
      Storage storage = folders.apply(location);
      boolean savepoint = storage.list("").contains(Savepoints.MANIFEST);
      if (!savepoint && !new Listing(storage, out).print()) {
        return 0;
      }
    }
    Snapshot snapshot = Snapshot.at(location, folders);
    boolean retained = snapshot.isRetained();
    try {
      inspect(snapshot);
    } catch (DamagedStateException e) {
      if (retained && !snapshot.isRetained()) {
        throw new MillraceException(
            snapshot.describe()
                + " was deleted by its running job while it was read. Try again, or inspect a savepoint.",
            e);
      }
      throw e;
    }
    return 0;
  }

  private void inspect(Snapshot snapshot) throws IOException {
    Manifest manifest = snapshot.read();
    List<StoredState> states = chosen(manifest);
    if (view.entries) {
      new EntryLines(snapshot.storage(), out).print(states);
      return;
    }
    Report report = new Report(snapshot.storage(), out);
    report.heading(snapshot, manifest);
    if (view.sizes) {
      report.sizes(states, top);
    } else {
      report.verify(states);
    }
  }

  private List<StoredState> chosen(Manifest manifest) {
    List<String> known = manifest.states().stream().map(StoredState::id).toList();
    for (String id : ids) {
      if (!known.contains(id)) {
        throw new RefusedException(
            "The snapshot has no state '%s'. Give one of:\n  %s"
                .formatted(id, String.join("\n  ", known)));
      }
    }
    return manifest.states().stream()
        .filter(state -> ids.isEmpty() || ids.contains(state.id()))
        .toList();
  }
}
