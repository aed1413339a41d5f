package dev.millrace.cli.shell;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.coordinator.Coordinator.Outcome;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.graph.Program;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.worker.LocalJob;
import java.io.PrintStream;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The job of one statement, which keeps no state once it has ended. */
final class StatementJob {
  private static final long TICK_MILLIS = 150;

  private final LocalJob job;

  StatementJob(Program program, PrintStream standardOutput) {
    JobSettings settings = JobSettings.of(program.settings());
    if (settings.stateDirectory() != null) {
      throw new RefusedException(
          "The shell keeps no checkpoints. RESET '%s', or run a script with `millrace run`."
              .formatted(JobSettings.STATE_DIRECTORY));
    }
    job = new LocalJob(program.graph(), settings, new MemoryStorage(), Set.of(), standardOutput);
  }

  @Nullable JobFigures figures() throws InterruptedException {
    return job.figures();
  }

  /** Runs the job to its end. Once it is unwanted, it publishes what it has read and stops. */
  Outcome await(BooleanSupplier unwanted, Runnable tick) throws InterruptedException {
    FutureTask<Outcome> running = new FutureTask<>(() -> job.run(new Coordinator.Listener() {}));
    new Thread(running, "coordinator").start();
    while (true) {
      try {
        return running.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillRunning) {
        if (unwanted.getAsBoolean()) {
          job.stop(false);
        }
        tick.run();
      } catch (ExecutionException failed) {
        throw Failure.of("The job", Objects.requireNonNull(failed.getCause())).toException();
      }
    }
  }
}
