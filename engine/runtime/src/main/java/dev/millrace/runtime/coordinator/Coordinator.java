package dev.millrace.runtime.coordinator;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Piece;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.exchange.Barrier;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.SnapshotFigures;
import dev.millrace.runtime.protocol.Command;
import dev.millrace.runtime.protocol.Report;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job under one claim: gathers the workers, restores, and takes one snapshot after another
 * until the input ends or the job is handed over. On any failure it throws, and whoever goes on
 * makes a new claim.
 */
public final class Coordinator {
  /** How a claim ends when nothing fails. */
  public enum Outcome {
    FINISHED,
    HANDED_OVER
  }

  /** Hears how the job is doing, on the coordinator's thread. */
  public interface Listener {
    /** Records flow, after the given snapshot if there was one. */
    default void running(@Nullable SnapshotInfo restored) {}

    /** The snapshot is logged and its output published. */
    default void snapshotCompleted(SnapshotInfo snapshot, long millis) {}
  }

  private record Handover(AssignRequest request, boolean withState) {}

  private enum Purpose {
    CHECKPOINT,
    SAVEPOINT,
    /** The job stops, and nothing could ever restore it. */
    FAREWELL,
    END_OF_INPUT
  }

  private static final long NEVER = Long.MAX_VALUE;
  private static final long FENCE_CHECK_MILLIS = 500;
  private static final long GATHER_MILLIS = TimeUnit.MINUTES.toMillis(2);
  private static final long STEP_MILLIS = TimeUnit.MINUTES.toMillis(10);

  /** Soon enough to confirm a handover quickly, late enough for a bad program to fail first. */
  private static final long FIRST_CHECKPOINT_MILLIS = 1000;

  private final JobSetup setup;
  private final Ownership ownership;
  private final Listener listener;
  private final Topology topology;
  private final Crew crew;
  private final Alignments alignments;
  private final SnapshotStore snapshots;
  private final Map<Integer, SourceCoordinator> sources = new HashMap<>();
  private volatile @Nullable Handover handover;

  private @Nullable PendingSnapshot pending;
  private int deployedTasks;
  private int readingSubtasks;
  private int publishingWorkers;
  private boolean checkpointWanted;
  private volatile long runningSince;
  private volatile SnapshotFigures snapshotFigures = SnapshotFigures.NONE;
  private long nextFenceCheck;

  public Coordinator(JobSetup setup, Ownership ownership, Listener listener) {
    this.setup = setup;
    this.ownership = ownership;
    this.listener = listener;
    this.topology = setup.topology(ownership.assignment().parallelism());
    this.crew = new Crew(topology.workers());
    this.alignments = new Alignments(topology, crew);
    this.snapshots = new SnapshotStore(setup.storage());
  }

  public Crew crew() {
    return crew;
  }

  /** Asks the workers for their figures, from any thread. Null until records flow. */
  public @Nullable JobFigures figures() throws InterruptedException {
    return runningSince == 0
        ? null
        : JobFigures.of(
            topology,
            setup.settings().maxParallelism(),
            ownership.assignment(),
            ownership.claim(),
            runningSince,
            crew.measure(ownership.claim()),
            snapshotFigures);
  }

  public SnapshotFigures snapshotFigures() {
    return snapshotFigures;
  }

  /**
   * Asks, from any thread, to stop at a savepoint and then log the assignment. The first request
   * stands.
   */
  public synchronized void handOver(AssignRequest request, boolean withState) {
    if (handover == null) {
      handover = new Handover(request, withState);
      crew.wakeUp();
    }
  }

  /**
   * Runs the job to the end of this claim.
   *
   * @param confirmEarly whether someone waits for the first checkpoint
   */
  public Outcome run(boolean confirmEarly) throws IOException, InterruptedException {
    try {
      RestorePoint restored = RestorePoint.of(setup, ownership.state());
      if (!await(() -> crew.missing().isEmpty(), now() + GATHER_MILLIS)) {
        throw new MillraceException("Workers " + crew.missing() + " have not joined the job.");
      }
      publish(restored.pending());
      setup.discardOutputBefore(ownership.state().lineage(), ownership.claim());
      if (restored.finished()) {
        ownership.finish();
        return Outcome.FINISHED;
      }
      start(restored);
      long interval = setup.settings().checkpointInterval().toMillis();
      return checkpointUntilEnd(
          confirmEarly ? Math.min(interval, FIRST_CHECKPOINT_MILLIS) : interval, interval);
    } finally {
      sources.values().forEach(SourceCoordinator::close);
    }
  }

  private void start(RestorePoint restored) throws IOException, InterruptedException {
    crew.sendToAll(
        new Command.Deploy(
            ownership.claim(),
            ownership.state().lineage(),
            ownership.assignment().parallelism(),
            crew.addresses(),
            restored.operatorStates()));
    await(() -> deployedTasks == topology.tasks(), NEVER);
    crew.sendToAll(new Command.Start());
    for (int node = 0; node < topology.size(); node++) {
      if (topology.node(node) instanceof Node.Read read) {
        SourceCoordinator source =
            new SourceCoordinator(topology, crew, node, restored.state(read.state().id()));
        sources.put(node, source);
        readingSubtasks += topology.parallelism(node);
        source.start(now());
      }
    }
    runningSince = System.currentTimeMillis();
    listener.running(ownership.state().newestSnapshot());
  }

  private Outcome checkpointUntilEnd(long firstDelay, long interval)
      throws IOException, InterruptedException {
    long due = now() + firstDelay;
    while (true) {
      await(() -> handover != null || readingSubtasks == 0 || checkpointWanted, due);
      checkpointWanted = false;
      Handover asked = handover;
      if (readingSubtasks == 0) {
        snapshot(Purpose.END_OF_INPUT);
        ownership.finish();
        return Outcome.FINISHED;
      }
      if (asked != null) {
        long pausedAt = System.currentTimeMillis();
        snapshot(asked.withState ? Purpose.SAVEPOINT : Purpose.FAREWELL);
        ownership.handOver(asked.request, pausedAt);
        return Outcome.HANDED_OVER;
      }
      due = now() + interval;
      snapshot(Purpose.CHECKPOINT);
    }
  }

  private void snapshot(Purpose purpose) throws IOException, InterruptedException {
    long began = now();
    SnapshotInfo newest = ownership.state().newestSnapshot();
    long id = newest == null ? 1 : newest.id() + 1;
    boolean savepoint = purpose == Purpose.SAVEPOINT;
    boolean withState = savepoint || (purpose == Purpose.CHECKPOINT && setup.durable());
    Map<Integer, byte[]> enumerators = new HashMap<>();
    sources.forEach((node, source) -> enumerators.put(node, source.snapshot()));
    PendingSnapshot parts = new PendingSnapshot(topology, enumerators);
    pending = parts;
    crew.sendToAll(
        new Command.Trigger(new Barrier(id, purpose != Purpose.CHECKPOINT, withState, false)));
    // Nothing bounds the last one: firing all that is left can take as long as the job did.
    long deadline = purpose == Purpose.END_OF_INPUT ? NEVER : began + STEP_MILLIS;
    if (!await(parts::isComplete, deadline)) {
      throw new MillraceException("Checkpoint " + id + " did not complete within 10 minutes.");
    }
    Manifest manifest =
        new Manifest(
            ownership.state().lineage(),
            ownership.assignment().parallelism(),
            setup.settings().maxParallelism(),
            purpose == Purpose.END_OF_INPUT,
            parts.states(),
            parts.pieces());
    SnapshotInfo snapshot = snapshots.write(id, ownership.claim(), savepoint, manifest);
    ownership.snapshot(
        snapshot, !parts.pieces().isEmpty(), setup.settings().retainedCheckpoints(), runningSince);
    publish(parts.pieces());
    snapshots.collect(ownership.state().snapshots(), ownership.claim());
    ownership.trim();
    SnapshotFigures before = snapshotFigures;
    snapshotFigures =
        before.plus(
            new SnapshotFigures.Completed(snapshot, now() - began, parts.bytes()),
            ownership.state().view(0).pauseMillis());
    listener.snapshotCompleted(snapshot, now() - began);
  }

  /** Only for pieces that the log covers. */
  private void publish(List<Piece> pieces) throws IOException, InterruptedException {
    Map<Integer, List<Piece>> shares =
        pieces.stream().collect(Collectors.groupingBy(piece -> topology.worker(piece.subtask())));
    publishingWorkers = shares.size();
    shares.forEach((worker, share) -> crew.send(worker, new Command.Publish(share)));
    if (!await(() -> publishingWorkers == 0, now() + STEP_MILLIS)) {
      throw new MillraceException("The sinks did not publish their output within 10 minutes.");
    }
    if (!ownership.state().published()) {
      ownership.published();
    }
  }

  /** Serves the workers until the condition holds. Returns false at the deadline. */
  private boolean await(BooleanSupplier condition, long deadline)
      throws IOException, InterruptedException {
    while (!condition.getAsBoolean()) {
      long now = now();
      if (now >= deadline) {
        return false;
      }
      if (now >= nextFenceCheck) {
        ownership.check();
        nextFenceCheck = now + FENCE_CHECK_MILLIS;
      }
      long wakeUp = Math.min(deadline, nextFenceCheck);
      for (SourceCoordinator source : sources.values()) {
        wakeUp = Math.min(wakeUp, source.tick(now));
      }
      Report report = crew.poll(wakeUp - now());
      while (report != null) {
        handle(report);
        report = now() < wakeUp ? crew.poll(0) : null;
      }
    }
    return true;
  }

  private void handle(Report report) {
    if (report instanceof Report.Failed failed) {
      throw failed.failure().toException();
    } else if (report instanceof Report.Progress progress) {
      Objects.requireNonNull(sources.get(progress.node())).onProgress(progress);
    } else if (report instanceof Report.Snapshotted part) {
      Objects.requireNonNull(pending).add(part);
    } else if (report instanceof Report.Position position) {
      alignments.onPosition(position);
    } else if (report instanceof Report.CheckpointWanted) {
      checkpointWanted = true;
    } else if (report instanceof Report.Deployed) {
      deployedTasks++;
    } else if (report instanceof Report.SourceEnded) {
      readingSubtasks--;
    } else if (report instanceof Report.Published) {
      publishingWorkers--;
    }
  }

  /** Milliseconds on a clock that never jumps. */
  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
