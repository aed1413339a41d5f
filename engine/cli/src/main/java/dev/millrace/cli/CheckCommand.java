package dev.millrace.cli;

import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.StateComparison;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = "Validates a job without running it.",
    footer = "%nExample: millrace check edited.sql --against state")
final class CheckCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private JobFile file = new JobFile();

  @Option(
      names = "--against",
      paramLabel = "DIR",
      description = "A state folder or snapshot: lists the state that is kept, new and lost.")
  private @Nullable String against;

  @Option(names = "--discard-state", paramLabel = "ID", description = "Accepts losing this state.")
  private Set<String> discardedStates = new HashSet<>();

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    PlannedJob job = PlannedJob.of(file, terminal);
    String directory = job.settings().stateDirectory();
    if (directory != null) {
      Locations.storage(directory, job.options());
    }
    if (against != null) {
      Manifest snapshot = Locations.snapshot(against, job.options()).read();
      if (snapshot.finished()) {
        terminal.tell("Notice: the job in " + against + " has finished, and will not run again.");
      }
      StateComparison comparison = StateComparison.of(snapshot, job.graph());
      for (StateComparison.Item item : comparison.items()) {
        String fate = item.fate().name().toLowerCase(Locale.ROOT);
        String meaning = item.explanation().isEmpty() ? "" : ": " + item.explanation();
        terminal.out().printf("%-4s  %s (%s)%s%n", fate, item.id(), item.description(), meaning);
      }
      terminal.out().flush();
      comparison.requireNoLossBeyond(discardedStates);
    }
    terminal.tell(file.path() + " is valid.");
    return 0;
  }
}
