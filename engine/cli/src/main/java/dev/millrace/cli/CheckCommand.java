package dev.millrace.cli;

import dev.millrace.api.RefusedException;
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
    description = "Validates a job without running it, and a manifest as a cluster would.",
    footerHeading = "%nExamples:%n",
    footer = {"  millrace check job.yaml", "  millrace check edited.sql --against state"})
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

  @Option(
      names = "--fields-only",
      description =
          "Checks a manifest's fields and not its program, whose jars or input are elsewhere.")
  private boolean fieldsOnly;

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (fieldsOnly && (!file.isManifest() || against != null)) {
      throw new RefusedException("--fields-only takes a manifest, and no --against. Leave it out.");
    }
    JobDefinition definition = file.parse(file.text(), terminal, ManifestReader::readForCluster);
    if (fieldsOnly) {
      terminal.tell("The fields of " + file.path() + " are valid.");
      return 0;
    }
    PlannedJob job = PlannedJob.of(definition, terminal, terminal.err());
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
