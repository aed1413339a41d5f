package dev.millrace.cli;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Program;
import dev.millrace.runtime.stream.batch.UserCode;
import dev.millrace.runtime.stream.plan.PipelineCompiler;
import dev.millrace.sql.script.ProgramOptions;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A jar's {@code main}, running on a thread of its own. Each {@code execute()} hands its job to the
 * command, and waits to be told how it ended. It is never told of a job that was only planned or
 * was stopped, so the code after it does not run.
 */
final class JarProgram implements JobRunner {
  private static final long TICK_MILLIS = 50;

  /** A call of {@code execute()}. The caller cancels the outcome if it no longer wants the job. */
  record Submission(Pipeline pipeline, CompletableFuture<Boolean> outcome) {}

  private final Path jar;
  private final Method main;
  private final Map<String, String> given;
  private final Terminal terminal;
  private final BlockingQueue<Optional<Submission>> submissions = new LinkedBlockingQueue<>();
  private volatile @Nullable Throwable thrown;

  JarProgram(Path jar, @Nullable String mainClass, Map<String, String> options, Terminal terminal) {
    this.jar = jar;
    this.terminal = terminal;
    this.given = ProgramOptions.merge(Map.of(), options, this::notice);
    this.main = EntryPoint.main(jar, mainClass);
  }

  /** From now on {@code System.out} goes to that stream. */
  JarProgram start(List<String> arguments, PrintStream standardOutput) {
    System.setOut(new PrintStream(standardOutput, true, java.nio.charset.StandardCharsets.UTF_8));
    Thread thread = new Thread(() -> callMain(arguments), "main");
    thread.setContextClassLoader(main.getDeclaringClass().getClassLoader());
    thread.setDaemon(true);
    thread.start();
    return this;
  }

  /** Null once main has returned, or a stop is requested. Throws if main has thrown. */
  @Nullable Submission next(Shutdown shutdown) throws InterruptedException {
    while (!shutdown.isRequested()) {
      Optional<Submission> next = submissions.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
      if (next == null) {
        continue;
      }
      Throwable failure = thrown;
      if (next.isEmpty() && failure != null) {
        throw explain(failure);
      }
      return next.orElse(null);
    }
    return null;
  }

  /** The job of the first {@code execute()}. */
  Submission first() {
    try {
      Submission first = next(new Shutdown());
      if (first == null) {
        throw new RefusedException(
            name() + " returned without starting a job. Call execute() at its end.");
      }
      return first;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MillraceException("Interrupted while waiting for " + name() + ".", e);
    }
  }

  PlannedJob plan(Submission submission) {
    Pipeline pipeline = submission.pipeline();
    Map<String, String> options = ProgramOptions.merge(pipeline.options(), given, this::notice);
    JobGraph graph = PipelineCompiler.compile(pipeline, main.getDeclaringClass().getClassLoader());
    return PlannedJob.of(
        new JobDefinition(jar.toString(), "", given, Map.of()),
        new Program(graph, options, List.of(), ""),
        terminal);
  }

  String name() {
    return main.getDeclaringClass().getName() + ".main";
  }

  @Override
  public Map<String, String> overrides() {
    return given;
  }

  @Override
  public void run(Pipeline pipeline) throws InterruptedException {
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    submissions.add(Optional.of(new Submission(pipeline, outcome)));
    try {
      outcome.get();
    } catch (ExecutionException e) {
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } finally {
      outcome.cancel(false);
    }
  }

  private void callMain(List<String> arguments) {
    JobRunner.CHOSEN.set(this);
    try {
      main.invoke(null, (Object) arguments.toArray(String[]::new));
    } catch (InvocationTargetException e) {
      thrown = e.getCause();
    } catch (IllegalAccessException | Error e) {
      thrown = e;
    } finally {
      submissions.add(Optional.empty());
    }
  }

  private RuntimeException explain(Throwable failure) {
    return failure instanceof NoClassDefFoundError
        ? EntryPoint.unlinked(jar, failure)
        : UserCode.failure(name(), failure);
  }

  private void notice(String text) {
    terminal.tell("Notice: " + text);
  }
}
