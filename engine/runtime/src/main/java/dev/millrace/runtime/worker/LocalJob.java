package dev.millrace.runtime.worker;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.coordinator.RestorePoint;
import dev.millrace.runtime.coordinator.Rewind;
import dev.millrace.runtime.coordinator.Successors;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.JobMetrics;
import dev.millrace.runtime.page.PageContent;
import dev.millrace.runtime.page.RecentErrors;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a job in this process alone: a coordinator and one worker, with no open port. */
public final class LocalJob {
  private static final String OWNER = "local";

  private final JobSetup setup;
  private final List<String> discardedStates;
  private final PrintStream standardOutput;
  private final JobLog log;
  private final JobMetrics metrics;
  private volatile @Nullable Coordinator coordinator;
  private @Nullable Boolean stopWithState;

  /** Goes on from the newest snapshot in the storage, if there is one. */
  public LocalJob(
      JobGraph graph,
      JobSettings settings,
      Storage storage,
      Set<String> discardedStates,
      PrintStream standardOutput) {
    boolean durable = !(storage instanceof MemoryStorage);
    this.setup = new JobSetup(graph, settings, Integer.MAX_VALUE, storage, durable);
    this.discardedStates = List.copyOf(discardedStates);
    this.standardOutput = standardOutput;
    this.log = new JobLog(storage, new SecureRandom());
    this.metrics = new JobMetrics();
  }

  /** Runs a bounded job to its end, keeping nothing. */
  public static void run(JobGraph graph, JobSettings settings, PrintStream standardOutput) {
    new LocalJob(graph, settings, new MemoryStorage(), Set.of(), standardOutput)
        .run(new Coordinator.Listener() {});
  }

  /** From any thread, while the job runs. Null until records flow. */
  public @Nullable JobFigures figures() throws InterruptedException {
    Coordinator running = coordinator;
    return running == null ? null : running.figures();
  }

  /** What the live view shows now. */
  public PageContent page(RecentErrors errors) throws InterruptedException {
    JobFigures figures = figures();
    State state = figures == null ? State.DEPLOYING : State.RUNNING;
    return PageContent.of(state, null, setup.graph(), figures, log, errors);
  }

  /** Throws {@link RefusedException} unless this job could start from that snapshot. */
  public void requireFits(Manifest snapshot) {
    setup.topology(setup.settings().parallelism());
    RestorePoint.of(setup, snapshot, true, discardedStates);
  }

  /** Blocks until the job has finished or has been stopped, and throws if it fails. */
  public Coordinator.Outcome run(Coordinator.Listener listener) {
    try {
      Ownership ownership = claim();
      if (ownership == null) {
        return Coordinator.Outcome.FINISHED;
      }
      Coordinator running = new Coordinator(setup, ownership, Successors.NONE, listener);
      try (TaskHost host =
          new TaskHost(setup, 0, standardOutput, metrics, running.crew()::report, null)) {
        running.crew().join(0, OWNER, host::obey);
        adopt(running);
        return running.run(RestorePoint.of(setup, ownership.state()), false);
      } catch (IOException | InterruptedException | RuntimeException e) {
        if (!setup.durable()) {
          discardStagedOutput(ownership, e);
        }
        throw e;
      }
    } catch (IOException e) {
      throw Failure.of("The job's storage", e).toException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.of("The job", new IOException("its thread was interrupted")).toException();
    } finally {
      setup.localState().keepOnly(List.of());
    }
  }

  /** Asks, from any thread, to publish what has been read and then stop. */
  public synchronized void stop(boolean withSavepoint) {
    stopWithState = withSavepoint;
    if (coordinator != null) {
      coordinator.handOver(new AssignRequest(0, OWNER, 0, "Stop", 0, false), withSavepoint);
    }
  }

  /**
   * Copies a snapshot into this job's storage, and starts a new lineage from it. Returns false if
   * the current lineage already began there, so that a command which names it can be run again.
   */
  public boolean rewindTo(Snapshot origin) throws IOException {
    String lineage = origin.read().lineage() + "/";
    String key = lineage + origin.read().id();
    LogEntry tail = ownTail();
    List<String> restores = tail.state().tenure().restores();
    String began = restores.isEmpty() ? "" : restores.get(restores.size() - 1);
    if (origin.newest() ? began.startsWith(lineage) : began.equals(key)) {
      return false;
    }
    setup.topology(setup.settings().parallelism());
    if (!tail.state().published() && !discardedStates.contains(RestoreRequest.OWED_OUTPUT)) {
      Rewind.check(setup, origin, discardedStates);
      tail = publishOwed(tail);
    } else if (Rewind.holdsOutput(setup, tail)) {
      // Held files are released only once their writer is fenced.
      Rewind.check(setup, origin, discardedStates);
      assign(tail, 0);
      tail = log.tail();
    }
    if (!Rewind.to(setup, tail, OWNER, key, origin, discardedStates)) {
      throw contested();
    }
    return true;
  }

  /** The new lineage would not know of that output. Returns the entry to go on from. */
  private LogEntry publishOwed(LogEntry tail) throws IOException {
    assign(tail, 0);
    try {
      Publishing.atRest(setup, log, log.tail());
    } catch (MillraceException e) {
      throw new MillraceException(
          "The job in %s has output that must be published before its state is replaced. %s To lose that output, add --discard-state %s."
              .formatted(setup.storage().describe(""), e.getMessage(), RestoreRequest.OWED_OUTPUT),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    return log.tail();
  }

  /** No later run will know this lineage, and so none would clear up after it. */
  private void discardStagedOutput(Ownership ownership, Exception failure) {
    try {
      setup.discardOutputBefore(ownership.state(), ownership.claim() + 1);
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  private synchronized void adopt(Coordinator running) {
    coordinator = running;
    if (stopWithState != null) {
      stop(stopWithState);
    }
  }

  /** Null if the job has finished. A refused program leaves the log, and so its owner, alone. */
  private @Nullable Ownership claim() throws IOException {
    LogEntry tail = ownTail();
    if (tail.state().finished()) {
      return null;
    }
    setup.topology(setup.settings().parallelism());
    RestorePoint.of(setup, tail.state(), discardedStates);
    assign(tail, setup.settings().parallelism());
    Ownership ownership = log.claim(OWNER, OWNER, OWNER);
    if (ownership == null) {
      throw contested();
    }
    return ownership;
  }

  private LogEntry ownTail() throws IOException {
    LogEntry tail = log.tail();
    new SnapshotStore(setup.storage()).requireLog(tail);
    String owner = tail.state().owner();
    if (owner != null && !owner.equals(OWNER)) {
      throw new RefusedException(
          setup.storage().describe("")
              + " belongs to a StreamingJob. Delete that first, or run a copy of its state with"
              + " --from and another state folder.");
    }
    return tail;
  }

  private void assign(LogEntry tail, int parallelism) throws IOException {
    long current = tail.state().assignmentNumber();
    if (!log.assign(
        OWNER, new AssignRequest(current, OWNER, parallelism, "Run", 0, false, discardedStates))) {
      throw contested();
    }
  }

  private RefusedException contested() {
    return new RefusedException(
        "Another process is using " + setup.storage().describe("") + ". Stop it first.");
  }
}
