package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.cli.progress.Progress;
import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.StoredState;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.coordinator.Coordinator.Outcome;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.worker.LocalJob;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sees a local job through: starts it, moves it to each edit, and stops it on a signal. */
final class Supervisor {
  private static final long TICK_MILLIS = 100;

  private final Storage storage;
  private final Set<String> discardedStates;
  private final Terminal terminal;
  private final Shutdown shutdown;
  private final @Nullable LocalPage page;
  private final boolean durable;

  Supervisor(
      Storage storage,
      Set<String> discardedStates,
      Terminal terminal,
      Shutdown shutdown,
      @Nullable LocalPage page) {
    this.page = page;
    this.storage = storage;
    this.discardedStates = discardedStates;
    this.terminal = terminal;
    this.shutdown = shutdown;
    this.durable = !(storage instanceof MemoryStorage);
  }

  void rewind(PlannedJob job, Snapshot snapshot) throws IOException {
    if (!local(job).rewindTo(snapshot)) {
      terminal.tell(
          "Notice: this state folder already started from there, so the job goes on from"
              + " where it stopped. Give a new folder to start from the snapshot again.");
    }
  }

  /** Returns the last edit that it has moved to. */
  PlannedJob run(PlannedJob first, @Nullable ManifestWatch watch, BooleanSupplier unwanted)
      throws InterruptedException {
    PlannedJob job = first;
    for (PlannedJob next = first; next != null; next = new Run(job, watch).supervise(unwanted)) {
      job = next;
    }
    return job;
  }

  private LocalJob local(PlannedJob job) {
    return new LocalJob(job.graph(), job.settings(), storage, discardedStates, terminal.out());
  }

  /** One program at one parallelism. */
  private final class Run implements Coordinator.Listener {
    private final PlannedJob job;
    private final @Nullable ManifestWatch watch;
    private final LocalJob local;
    private volatile boolean started;
    private volatile @Nullable SnapshotInfo newest;

    Run(PlannedJob job, @Nullable ManifestWatch watch) {
      this.job = job;
      this.watch = watch;
      this.local = local(job);
    }

    /** Returns the program to go on with, or null at the end. */
    @Nullable PlannedJob supervise(BooleanSupplier unwanted) throws InterruptedException {
      FutureTask<Outcome> running = new FutureTask<>(() -> local.run(this));
      new Thread(running, "coordinator").start();
      PlannedJob next = null;
      Outcome outcome;
      if (page != null) {
        page.follow(local);
      }
      try (Progress progress = new Progress(local::figures, terminal.status())) {
        while ((outcome = awaitTick(running)) == null) {
          if (shutdown.isRequested() || unwanted.getAsBoolean() || terminal.out().checkError()) {
            local.stop(durable);
          } else if (next == null && (next = acceptableEdit()) != null) {
            local.stop(true);
          }
        }
      }
      if (outcome == Outcome.HANDED_OVER && !shutdown.isRequested()) {
        return next;
      }
      tellEnd(outcome);
      return null;
    }

    @Override
    public void running(@Nullable SnapshotInfo restored) {
      started = true;
      String origin = "";
      if (restored != null) {
        origin = durable ? " from " + storage.describe(restored.path()) : " from a savepoint";
      }
      if (restored != null || watch != null) {
        terminal.tell("Running at parallelism " + job.settings().parallelism() + origin + ".");
      }
    }

    @Override
    public void snapshotCompleted(SnapshotInfo snapshot, long millis) {
      newest = snapshot;
    }

    private @Nullable PlannedJob acceptableEdit() {
      try {
        PlannedJob edited = watch == null ? null : watch.poll();
        if (edited == null || edited.definition().equals(job.definition())) {
          return null;
        }
        if (edited.graph().nodes().isEmpty()) {
          throw new RefusedException("The script has no INSERT or SELECT. Add one.");
        }
        if (!Objects.equals(edited.settings().stateDirectory(), job.settings().stateDirectory())) {
          throw new RefusedException("The state folder of a running job cannot change.");
        }
        List<StoredState> states = job.graph().states().stream().map(StoredState::of).toList();
        local(edited)
            .requireFits(
                new Manifest("", 0, 0, job.settings().maxParallelism(), false, states, List.of()));
        terminal.tell("The manifest has changed. Taking a savepoint.");
        return edited;
      } catch (RuntimeException | StackOverflowError e) {
        String cause = Failure.of("Checking the edit", e).message();
        String refusal = "The edit is refused, and the job runs on as it was. " + cause;
        terminal.tell(refusal);
        if (page != null) {
          page.note(refusal);
        }
        return null;
      }
    }

    private void tellEnd(Outcome outcome) {
      SnapshotInfo savepoint = newest;
      if (outcome == Outcome.FINISHED && !started) {
        terminal.tell(
            "The job in "
                + storage.describe("")
                + " has finished. Give a new folder to run it again.");
      } else if (outcome == Outcome.HANDED_OVER && durable && savepoint != null) {
        terminal.tell(
            "Stopped with the savepoint "
                + storage.describe(savepoint.path())
                + "\nThe same command resumes.");
      }
    }

    private static @Nullable Outcome awaitTick(FutureTask<Outcome> running)
        throws InterruptedException {
      try {
        return running.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillRunning) {
        return null;
      } catch (ExecutionException failed) {
        throw Failure.of("The job", Objects.requireNonNull(failed.getCause())).toException();
      }
    }
  }
}
