package dev.millrace.cli;

import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description =
        "Runs a job in this process. A manifest is watched, and the job follows its edits.",
    footer = "%nExample: millrace run job.sql --parallelism 2 --state-dir state")
final class RunCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final Shutdown shutdown;

  @Mixin private JobFile file = new JobFile();

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Keeps checkpoints here. The same command then resumes, at any parallelism.")
  private @Nullable String stateDirectory;

  @Option(
      names = "--from",
      paramLabel = "SAVEPOINT",
      description = "Starts from this snapshot, or from the newest in this state folder.")
  private @Nullable String from;

  @Option(
      names = "--discard-state",
      paramLabel = "ID",
      description = "Agrees to lose this state if the program cannot keep it.")
  private Set<String> discardedStates = new HashSet<>();

  RunCommand(Terminal terminal, Shutdown shutdown) {
    this.terminal = terminal;
    this.shutdown = shutdown;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    shutdown.honour();
    if (stateDirectory != null) {
      file.set(JobSettings.STATE_DIRECTORY, stateDirectory);
    }
    String text = JobFile.readText(file.path());
    PlannedJob job = PlannedJob.of(file, text, terminal);
    terminal.out().print(job.answers());
    if (job.graph().nodes().isEmpty()) {
      if (job.answers().isEmpty()) {
        terminal.tell("Notice: " + file.path() + " has no INSERT or SELECT, so nothing runs.");
      }
      return 0;
    }
    String directory = job.settings().stateDirectory();
    Storage storage = directory == null ? new MemoryStorage() : Locations.storage(directory);
    Supervisor supervisor = new Supervisor(storage, discardedStates, terminal, shutdown);
    if (from != null) {
      supervisor.rewind(job, Locations.snapshot(from));
    }
    supervisor.run(job, file.isManifest() ? new ManifestWatch(file, text, terminal) : null);
    return 0;
  }
}
