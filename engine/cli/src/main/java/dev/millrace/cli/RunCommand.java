package dev.millrace.cli;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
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
    footerHeading = "%nExamples:%n",
    footer = {
      "  millrace run job.sql --parallelism 2 --state-dir state",
      "  millrace run job.yaml --ui",
      "  millrace run job.jar --main-class com.example.Job -- --input logs/"
    })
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

  @Option(names = "--ui", description = "Serves a live view of the job, to this machine only.")
  private boolean ui;

  @Option(
      names = "--ui-port",
      paramLabel = "PORT",
      description = "As --ui, on this port instead of a free one.")
  private @Nullable Integer uiPort;

  @Option(names = "--no-progress", description = "Shows no progress on standard error.")
  private boolean noProgress;

  private @Nullable LocalPage page;

  RunCommand(Terminal terminal, Shutdown shutdown) {
    this.terminal = terminal;
    this.shutdown = shutdown;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    shutdown.honour();
    if (!ui && uiPort == null) {
      return run();
    }
    String name = String.valueOf(file.path().getFileName());
    try (LocalPage served = new LocalPage(uiPort == null ? 0 : uiPort, name)) {
      page = served;
      terminal.tell("The live view is at " + served.url());
      return run();
    }
  }

  private int run() throws IOException, InterruptedException {
    if (stateDirectory != null) {
      file.set(JobSettings.STATE_DIRECTORY, stateDirectory);
    }
    String text = file.text();
    JobDefinition definition = file.parse(text, terminal);
    ManifestWatch watch = file.isManifest() ? new ManifestWatch(file, text, terminal) : null;
    if (definition.java() != null) {
      runJar(new JarProgram(definition, definition.localJars(), terminal), watch);
      return 0;
    }
    PlannedJob job = PlannedJob.of(definition, terminal, terminal.out());
    terminal.out().print(job.answers());
    if (job.graph().nodes().isEmpty()) {
      if (job.answers().isEmpty()) {
        terminal.tell("Notice: " + file.path() + " has no INSERT or SELECT, so nothing runs.");
      }
      return 0;
    }
    supervisor(job, 1).run(job, watch, () -> false);
    return 0;
  }

  private void runJar(JarProgram first, @Nullable ManifestWatch watch)
      throws IOException, InterruptedException {
    JarProgram program = first.start(terminal.out());
    int jobs = 0;
    for (JarProgram.Submission next = program.next(shutdown);
        next != null;
        next = program.next(shutdown)) {
      try {
        PlannedJob job = next.plan();
        jobs++;
        // An edit yields a program's first job, so only that job can follow it.
        PlannedJob last =
            supervisor(job, jobs).run(job, jobs == 1 ? watch : null, next.outcome()::isCancelled);
        next = last.submission();
        if (next == null) {
          return;
        }
        program = next.program();
        if (!shutdown.isRequested()) {
          next.outcome().complete(true);
        }
      } catch (MillraceException e) {
        Objects.requireNonNull(next).outcome().completeExceptionally(e);
        if (!next.awaited()) {
          throw e;
        }
      }
    }
    if (jobs == 0 && !shutdown.isRequested()) {
      terminal.tell("Notice: " + program.name() + " returned without starting a job.");
    }
  }

  /** A program's later jobs keep their state in folders within the first one's. */
  private Supervisor supervisor(PlannedJob job, int number) throws IOException {
    String directory = job.settings().stateDirectory();
    Storage storage =
        directory == null
            ? new MemoryStorage(job.settings().state().folders().get(0))
            : Locations.storage(
                number == 1 ? directory : directory + "/job-" + number, job.options());
    Terminal shown = noProgress ? new Terminal(terminal.out(), terminal.err()) : terminal;
    Supervisor supervisor = new Supervisor(storage, discardedStates, shown, shutdown, page);
    if (from != null && number == 1) {
      supervisor.rewind(job, Locations.snapshot(from, job.options()));
    }
    return supervisor;
  }
}
