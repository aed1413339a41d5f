package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.api.plan.Collect;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.network.Credential;
import dev.millrace.runtime.network.HttpPort;
import dev.millrace.runtime.network.Token;
import dev.millrace.runtime.page.PageServer;
import dev.millrace.runtime.storage.S3Options;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.worker.Worker;
import dev.millrace.runtime.worker.WorkerIdentity;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.udf.FunctionJars;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "worker",
    hidden = true,
    description = "Runs one worker of a job, as the operator's pods do.")
final class WorkerCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final Map<Path, Path> namedJars = new ConcurrentHashMap<>();
  private @Nullable List<Path> jarFiles;
  private JarProgram.@Nullable Submission first;

  @Option(
      names = "--program",
      description = "A .sql script, or a jar's location. Without one, it only does chores.")
  private String program = "";

  @Option(names = "--jar", description = "The location of a further jar.")
  private List<String> jars = new ArrayList<>();

  @Option(names = "--main-class", description = "Default: the one that the jar names.")
  private @Nullable String mainClass;

  @Parameters(paramLabel = "ARGS", description = "For a jar's main method, after --.")
  private List<String> arguments = new ArrayList<>();

  @Option(names = "--storage", required = true, description = "The job's state folder.")
  private String location = "";

  @Option(names = "--resource", required = true, description = "The UID of the job's resource.")
  private String resource = "";

  @Option(names = "--revision", required = true, description = "The revision of this program.")
  private String revision = "";

  @Option(names = "--index", required = true, description = "A number, or a name ending in -N.")
  private String index = "";

  @Option(names = "--slots", description = "How many subtasks of an operator each worker runs.")
  private int slots = 1;

  @Option(names = "--host", description = "The address to listen on, which others can reach.")
  private String host = "127.0.0.1";

  @Option(names = "--control-port", description = "The port of the control API.")
  private int controlPort = ControlApi.DEFAULT_CONTROL_PORT;

  @Option(names = "--data-port", description = "The port for other workers.")
  private int dataPort = ControlApi.DEFAULT_DATA_PORT;

  @Option(names = "--metrics-port", description = "The port for probes and Prometheus.")
  private @Nullable Integer metricsPort;

  @Option(names = "--page-port", description = "Worker 0 serves the live view here, on loopback.")
  private @Nullable Integer pagePort;

  @Option(names = "-D", description = "An option, as in SET.")
  private Map<String, String> options = new LinkedHashMap<>();

  WorkerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    String token = System.getenv(ControlApi.TOKEN_VARIABLE);
    if (token == null || token.isBlank()) {
      throw new RefusedException("Set " + ControlApi.TOKEN_VARIABLE + " to the job's token.");
    }
    String number = index.substring(index.lastIndexOf('-') + 1);
    if (!number.matches("\\d{1,9}") || slots < 1) {
      throw new RefusedException("--index must end in a number, and --slots must be positive.");
    }
    Credential credential = new Credential(new Token(token));
    credential.prepareInBackground();
    WorkerIdentity identity =
        new WorkerIdentity(
            resource, revision, Integer.parseInt(number), host, controlPort, dataPort, credential);
    // A worker starts over after a failure, and only a failure shows in the job's status.
    options.putIfAbsent(S3Options.OUTAGE_TIMEOUT, "30 s");
    Storage storage = Locations.storage(location, options);
    try (Worker worker = new Worker(identity, storage, it -> Locations.storage(it, options));
        HttpPort metrics = metricsPort == null ? null : worker.serveMetrics(metricsPort)) {
      if (program.isEmpty()) {
        worker.standBy();
      }
      try (PageServer page = servePage(worker, identity, new Token(token))) {
        worker.run(
            () -> plan(storage),
            program.endsWith(".sql") ? SampleJob::inSql : SampleJob::inJava,
            terminal.out());
      }
    }
    return 0;
  }

  private @Nullable PageServer servePage(Worker worker, WorkerIdentity identity, Token token) {
    if (pagePort == null || identity.index() != 0) {
      return null;
    }
    String pods = index.substring(0, index.lastIndexOf('-') + 1);
    try {
      return new PageServer(pagePort, new PageServer.Subject(index, pods), token, worker::page);
    } catch (IOException e) {
      // Another container of the pod may have the port, and the job matters more than its page.
      terminal.tell("Notice: There is no live view, since port " + pagePort + " is taken.");
      return null;
    }
  }

  private JobSetup plan(Storage storage) {
    JobDefinition definition =
        program.endsWith(".sql")
            ? new JobDefinition(
                "spec.sql", JobFile.readText(Path.of(program)), null, jars, options, Map.of())
            : new JobDefinition(
                "spec.java",
                "",
                new JobDefinition.Java(program, mainClass, arguments),
                jars,
                options,
                Map.of());
    PinnedJars pins = pins(storage);
    List<Path> files = jarFiles == null ? pin(definition, pins) : jarFiles;
    jarFiles = files;
    PlannedJob job =
        FunctionJars.through(
            jar ->
                namedJars.computeIfAbsent(
                    jar, unused -> pins.named(new JarLocation(jar.toString(), definition))),
            () ->
                definition.java() == null
                    ? planScript(definition, files)
                    : planJar(definition, files));
    // Otherwise it would be part of a handover's pause.
    ExpressionCompiler.compileAhead();
    return new JobSetup(job.graph(), job.settings(), slots, storage, true);
  }

  private PinnedJars pins(Storage storage) {
    // A restarted container finds its folder again, so copies do not pile up.
    UUID worker =
        UUID.nameUUIDFromBytes(
            String.join(" ", location, resource, revision, index).getBytes(StandardCharsets.UTF_8));
    Path folder = Path.of(System.getProperty("java.io.tmpdir"), "millrace-jars-" + worker);
    return new PinnedJars(storage, resource, revision, folder);
  }

  private static List<Path> pin(JobDefinition definition, PinnedJars pins) {
    try {
      return pins.files(
          definition.allJars().stream().map(jar -> new JarLocation(jar, definition)).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private PlannedJob planScript(JobDefinition definition, List<Path> files) {
    PlannedJob job = PlannedJob.of(definition, definition.compile(files), null, terminal);
    if (job.graph().nodes().isEmpty()) {
      throw new RefusedException("spec.sql has no INSERT, so there is nothing to run. Add one.");
    }
    return job;
  }

  private PlannedJob planJar(JobDefinition definition, List<Path> files) {
    // Planning is tried again after a refusal, and a main that waits in execute() must not pile up.
    if (first == null) {
      first = new JarProgram(definition, files, terminal).start(terminal.out()).first();
    }
    if (first.pipeline().steps().stream().anyMatch(step -> step.operation() instanceof Collect)) {
      throw new RefusedException(
          "executeAndCollect() needs a job in one process. Write to a sink instead.");
    }
    return first.plan();
  }
}
