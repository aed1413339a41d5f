package dev.millrace.runtime.coordinator;

import static dev.millrace.runtime.coordinator.ReportLoop.NEVER;
import static dev.millrace.runtime.coordinator.ReportLoop.now;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.checkpoint.Collector;
import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Piece;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.checkpoint.StartingPoints;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.exchange.Barrier;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.SnapshotFigures;
import dev.millrace.runtime.protocol.Command;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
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

  /** A snapshot that is written and not yet logged. */
  private record Taken(
      SnapshotInfo snapshot, PendingSnapshot parts, long began, long writingMillis) {}

  private enum Purpose {
    CHECKPOINT,
    /** A checkpoint that leaves the savepoint after it little to write. */
    CATCH_UP,
    SAVEPOINT,
    /** The job stops, and nothing could ever restore it. */
    FAREWELL,
    END_OF_INPUT
  }

  private static final long GATHER_MILLIS = TimeUnit.MINUTES.toMillis(2);
  private static final long STEP_MILLIS = TimeUnit.MINUTES.toMillis(10);

  /** Soon enough to confirm a handover quickly, late enough for a bad program to fail first. */
  private static final long FIRST_CHECKPOINT_MILLIS = 1000;

  /** Long enough for idle workers to see in the log that a handover is near. */
  private static final long NOTICE_MILLIS = 300;

  private static final long BRIEF_CHECKPOINT_MILLIS = 150;
  private static final long SLOW_CHECKPOINT_MILLIS = 1000;
  private static final long LONGEST_FETCH_MILLIS = 15_000;
  private static final long FETCH_CHECK_MILLIS = 10;
  private static final int MOST_CATCH_UPS = 4;

  private final JobSetup setup;
  private final Ownership ownership;
  private final Successors successors;
  private final Listener listener;
  private final Topology topology;
  private final Crew crew;
  private final SnapshotStore snapshots;
  private final Collector collector;
  private final Loans loans;
  private final ReportLoop reports;
  private volatile @Nullable Handover handover;

  private boolean startsDiscarded;
  private volatile long runningSince;
  private volatile SnapshotFigures snapshotFigures = SnapshotFigures.NONE;

  /** When the last snapshot was begun, or the tasks were started. */
  private long cutAt;

  /** When workers that prepare should have fetched the snapshots so far. */
  private long fetchedAt = now();

  public Coordinator(
      JobSetup setup, Ownership ownership, Successors successors, Listener listener) {
    this.successors = successors;
    this.setup = setup;
    this.ownership = ownership;
    this.listener = listener;
    this.topology = setup.topology(ownership.assignment().parallelism());
    this.crew = new Crew(topology.workers());
    this.reports = new ReportLoop(topology, crew, ownership);
    this.snapshots = new SnapshotStore(setup.storage());
    this.collector = new Collector(setup.storage(), ownership.claim());
    this.loans = new Loans(crew::wakeUp);
  }

  public Crew crew() {
    return crew;
  }

  public Loans loans() {
    return loans;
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
   * @param restored that of the log as it was claimed
   * @param confirmEarly whether someone waits for the first checkpoint
   */
  public Outcome run(RestorePoint restored, boolean confirmEarly)
      throws IOException, InterruptedException {
    try {
      if (!reports.await(() -> crew.missing().isEmpty(), now() + GATHER_MILLIS)) {
        throw new MillraceException("Workers " + crew.missing() + " have not joined the job.");
      }
      // A handover does not wait for the sinks. A recovery does, since starting may be what fails.
      boolean startsFirst =
          ownership.claim() == ownership.assignment().number() + 1
              && ownership.state().placement().pausedAt() != null
              && !restored.finished();
      if (startsFirst) {
        start(restored);
      }
      publish(restored.pending());
      setup.discardOutputBefore(ownership.state(), ownership.claim());
      if (restored.finished()) {
        starts().discardEarlier();
        ownership.finish();
        return Outcome.FINISHED;
      }
      if (!startsFirst) {
        // What a failed claim has left may be what fills the disk.
        collect();
        start(restored);
      }
      long interval = setup.settings().checkpointInterval().toMillis();
      return checkpointUntilEnd(
          confirmEarly ? Math.min(interval, FIRST_CHECKPOINT_MILLIS) : interval, interval);
    } finally {
      loans.close();
      reports.sources().values().forEach(SourceCoordinator::close);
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
    reports.awaitDeployed();
    crew.sendToAll(new Command.Start());
    for (int node = 0; node < topology.size(); node++) {
      if (topology.node(node) instanceof Node.Read read) {
        reports.startSource(
            node,
            new SourceCoordinator(
                topology, crew, node, restored.state(read.state().id()), starts()));
      }
    }
    runningSince = System.currentTimeMillis();
    cutAt = now();
    reports.resumed();
    listener.running(ownership.state().newestSnapshot());
  }

  private Outcome checkpointUntilEnd(long firstDelay, long interval)
      throws IOException, InterruptedException {
    long due = now() + firstDelay;
    while (true) {
      reports.await(
          () ->
              handover != null
                  || reports.hasInputEnded()
                  || reports.isCheckpointWanted()
                  || loans.isWanted(),
          due);
      reports.forgetWish();
      Handover asked = handover;
      if (reports.hasInputEnded()) {
        checkpoint(Purpose.END_OF_INPUT);
        ownership.finish();
        return Outcome.FINISHED;
      }
      if (asked != null) {
        stopFor(asked);
        return Outcome.HANDED_OVER;
      }
      due = now() + interval;
      checkpoint(Purpose.CHECKPOINT);
    }
  }

  private void stopFor(Handover asked) throws IOException, InterruptedException {
    AssignRequest request = asked.request;
    if (request.parallelism() > 0) {
      catchUp((request.parallelism() - 1) / setup.slotsPerWorker() + 1);
    }

    Taken savepoint = take(asked.withState ? Purpose.SAVEPOINT : Purpose.FAREWELL);
    boolean hasOutput = !savepoint.parts.pieces().isEmpty();
    // Only the same program is sure to have the same sinks.
    boolean leavesOutput = request.revision().equals(ownership.assignment().revision());
    if (request.parallelism() > 0 && (leavesOutput || !hasOutput)) {
      ownership.handOverAt(
          savepoint.snapshot, hasOutput, reports.resumedAt(), request, reports.pausedAt());
    } else {
      complete(savepoint);
      ownership.handOver(request, reports.pausedAt());
    }
    successors.nudge();
  }

  /** Takes ever smaller checkpoints, which the next owners fetch while the job still runs. */
  private void catchUp(int nextWorkers) throws IOException, InterruptedException {
    ownership.ending();
    successors.nudge();
    long noticedAt = now() + NOTICE_MILLIS;
    for (int round = 1; round <= MOST_CATCH_UPS; round++) {
      long began = now();
      Taken taken = take(Purpose.CATCH_UP);
      complete(taken);
      long took = now() - began;
      if (round == MOST_CATCH_UPS || (round > 1 && took < BRIEF_CHECKPOINT_MILLIS)) {
        return;
      }
      // Later waits would let changes pile up again, so that no round is smaller than the last.
      if (round == 1) {
        awaitFetches(taken.snapshot, nextWorkers, Math.max(fetchedAt, noticedAt));
      }
    }
  }

  /** The deadline serves for workers that are not in touch. */
  private void awaitFetches(SnapshotInfo snapshot, int workers, long deadline)
      throws IOException, InterruptedException {
    while (now() < deadline && !successors.haveFetched(snapshot.id(), workers)) {
      reports.await(() -> false, now() + FETCH_CHECK_MILLIS);
    }
  }

  private void checkpoint(Purpose purpose) throws IOException, InterruptedException {
    // The last snapshot of a bounded job holds no state, and so is of no use to a borrower.
    if (purpose == Purpose.CHECKPOINT) {
      loans.begin();
    }
    Taken taken = take(purpose);
    complete(taken);
    loans.complete(taken.snapshot);
  }

  private Taken take(Purpose purpose) throws IOException, InterruptedException {
    long began = now();
    long id = ownership.state().nextSnapshotId();
    boolean savepoint = purpose == Purpose.SAVEPOINT;
    boolean goesOn = purpose == Purpose.CHECKPOINT || purpose == Purpose.CATCH_UP;
    boolean withState = savepoint || (goesOn && setup.durable());
    boolean quiet = savepoint || purpose == Purpose.CATCH_UP;
    Map<Integer, byte[]> enumerators = new HashMap<>();
    reports.sources().forEach((node, source) -> enumerators.put(node, source.snapshot()));
    PendingSnapshot parts = new PendingSnapshot(topology, enumerators);
    crew.sendToAll(new Command.Trigger(new Barrier(id, !goesOn, withState, quiet)));
    // Unless a round takes far less than the time that it covers, the next is not much smaller.
    long patience = Math.max(SLOW_CHECKPOINT_MILLIS, (began - cutAt) / 4);
    cutAt = began;
    if (purpose == Purpose.CATCH_UP && !reports.awaitSnapshot(parts, began + patience)) {
      crew.sendToAll(new Command.SlowDown());
    }
    // Nothing bounds the last one: firing all that is left can take as long as the job did.
    long deadline = purpose == Purpose.END_OF_INPUT ? NEVER : began + STEP_MILLIS;
    if (!reports.awaitSnapshot(parts, deadline)) {
      throw new MillraceException("Checkpoint " + id + " did not complete within 10 minutes.");
    }
    Manifest manifest =
        new Manifest(
            ownership.state().lineage(),
            id,
            ownership.assignment().parallelism(),
            setup.settings().maxParallelism(),
            purpose == Purpose.END_OF_INPUT,
            parts.states(),
            parts.pieces());
    return new Taken(
        snapshots.write(id, ownership.claim(), savepoint, manifest),
        parts,
        began,
        Math.min(now() - began, LONGEST_FETCH_MILLIS));
  }

  /** Logs a snapshot, publishes its output, and deletes what it has made needless. */
  private void complete(Taken taken) throws IOException, InterruptedException {
    List<Piece> pieces = taken.parts.pieces();
    ownership.snapshot(
        taken.snapshot,
        !pieces.isEmpty(),
        setup.settings().retainedCheckpoints(),
        reports.resumedAt());
    successors.nudge();
    reports.sources().values().forEach(source -> source.checkpointed(taken.parts.states()));
    publish(pieces);
    collect();
    if (!startsDiscarded) {
      starts().discardEarlier();
      startsDiscarded = true;
    }
    long millis = now() - taken.began;
    // Fetching takes about as long as writing did, and longer if several workers share a machine.
    fetchedAt = Math.max(fetchedAt, now() + 2 * taken.writingMillis);
    SnapshotFigures before = snapshotFigures;
    snapshotFigures =
        before.plus(
            new SnapshotFigures.Completed(taken.snapshot, millis, taken.parts.bytes()),
            ownership.state().placement().pauseMillis());
    listener.snapshotCompleted(taken.snapshot, millis);
  }

  private StartingPoints starts() {
    return new StartingPoints(
        setup.storage(), ownership.state().lineage(), ownership.state().nextSnapshotId());
  }

  private void collect() throws IOException {
    collector.keepOnly(loans.besides(ownership.state().snapshots()));
    ownership.trim();
  }

  /** Only for pieces that the log covers. */
  private void publish(List<Piece> pieces) throws IOException, InterruptedException {
    if (!pieces.isEmpty()) {
      ownership.publishing();
    }
    Map<Integer, List<Piece>> shares =
        pieces.stream().collect(Collectors.groupingBy(piece -> topology.worker(piece.subtask())));
    shares.forEach((worker, share) -> crew.send(worker, new Command.Publish(share)));
    reports.awaitPublished(shares.size());
    setup.tellPublished(pieces);
    if (!ownership.state().published()) {
      ownership.published();
    }
    setup.forget(pieces);
  }
}
