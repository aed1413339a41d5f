package dev.millrace.runtime.worker;

import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.Preparation;
import dev.millrace.runtime.control.Preparation.Stage;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.coordinator.RestorePoint;
import dev.millrace.runtime.coordinator.Rewind;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.log.Claim;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.network.Meeting;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gets a worker ready for its next assignment while the job still runs: checks the program against
 * each new checkpoint, and fetches the key groups that this worker will own.
 */
final class Preparer {
  /** Readies a process that has never run a task. */
  interface WarmUp {
    void run() throws IOException, InterruptedException;
  }

  private static final long RETRY_MILLIS = 2000;
  private static final String TRIAL = "trial-write";

  private final WorkerIdentity identity;
  private final JobLog log;
  private final LogWatch watch;
  private final Origins origins;

  private @Nullable Preparation current;
  private volatile @Nullable Meeting meeting;

  Preparer(WorkerIdentity identity, JobLog log, Origins origins) {
    this.identity = identity;
    this.log = log;
    this.watch = new LogWatch(log, this::isNudged);
    this.origins = origins;
  }

  synchronized void ask(PrepareRequest request) {
    if (!isAsked(request)) {
      current = request.parallelism() == 0 ? null : new Preparation(request, Stage.WORKING, null);
      notifyAll();
      watch.nudge();
    }
  }

  synchronized @Nullable Preparation progress() {
    return current;
  }

  /** Whether the running coordinator tells this worker of new log entries. */
  boolean isNudged() {
    Meeting attended = meeting;
    return attended != null && attended.isNudged();
  }

  void nudge() {
    watch.nudge();
  }

  /** Returns when its thread is interrupted. */
  void run(JobSetup setup, WarmUp warmUp, Function<Claim, Meeting> meet) {
    try {
      serve(setup, warmUp, meet);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve(JobSetup setup, WarmUp warmUp, Function<Claim, Meeting> meet)
      throws InterruptedException {
    while (true) {
      PrepareRequest request = awaitRequest();
      try {
        prepare(setup, request, warmUp, meet);
      } catch (IOException | RuntimeException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        Failure failure = Failure.of("Preparing", e);
        boolean passing = failure.kind() == Failure.Kind.PASSING;
        show(request, passing ? Stage.WORKING : Stage.REFUSED, failure.message());
        awaitAnother(request, RETRY_MILLIS);
      }
    }
  }

  private void prepare(
      JobSetup setup, PrepareRequest request, WarmUp warmUp, Function<Claim, Meeting> meet)
      throws IOException, InterruptedException {
    Topology topology = setup.topology(request.parallelism());
    RestoreRequest restore = request.restore();
    if (restore != null) {
      Snapshot origin = origins.of(restore);
      if (origin != null) {
        Rewind.check(setup, origin, restore.discardState());
      }
      show(request, Stage.CAUGHT_UP, null);
      while (isAsked(request)) {
        awaitAnother(request, RETRY_MILLIS);
      }
      return;
    }
    LogEntry tail = watch.tail();
    if (tail.state().mayRun()) {
      warmUp.run();
      if (identity.index() == 0) {
        tryWriting(setup.storage());
      }
    }
    Claim running = tail.state().mayRun() ? tail.state().claim() : null;
    try (Meeting others = running == null ? null : meet.apply(running)) {
      meeting = others;
      keepUp(setup, topology, request, tail);
    }
  }

  private void keepUp(JobSetup setup, Topology topology, PrepareRequest request, LogEntry tail)
      throws IOException, InterruptedException {
    long askedUnder = tail.state().assignmentNumber();
    SnapshotInfo held = null;
    for (int fetches = 0; isAsked(request); tail = watch.tail()) {
      JobState job = tail.state();
      SnapshotInfo newest = job.newestSnapshot();
      if (job.assignmentNumber() != askedUnder && isFulfilled(job, request)) {
        forget(request);
        return;
      }
      if (fetches > 0 && Objects.equals(newest, held)) {
        show(request, Stage.CAUGHT_UP, null);
        if (isNudged() || isTakingOver(job)) {
          watch.pauseIdly();
        } else {
          watch.pause();
        }
      } else if (fetch(setup, topology, tail, request)) {
        held = newest;
        Meeting attended = meeting;
        if (attended != null && newest != null) {
          attended.fetched(newest.id());
        }
        // With frequent checkpoints no fetch ends before the next is due, but the second is short.
        if (++fetches > 1) {
          show(request, Stage.CAUGHT_UP, null);
        }
      }
    }
  }

  /** A bucket's first write is slow, and may be refused. Neither should happen in the pause. */
  private static void tryWriting(Storage storage) throws IOException {
    storage.createIfAbsent(TRIAL, out -> out.write('\n'));
    storage.delete(TRIAL);
  }

  /** False if the running owner has moved on, and may have collected that snapshot. */
  private boolean fetch(JobSetup setup, Topology topology, LogEntry tail, PrepareRequest request)
      throws IOException {
    try {
      // From here on each request lengthens the pause, and the next claim checks for itself.
      if (!isTakingOver(tail.state())) {
        new SnapshotStore(setup.storage()).requireLog(tail);
      }
      // Until the job is assigned here, publishing its output is the running owner's work.
      RestorePoint.of(setup, tail.state().withOutputPublished(), request.discardState())
          .fetch(setup, topology, identity.index());
      return true;
    } catch (IOException | RuntimeException e) {
      if (!Objects.equals(log.tail().state().newestSnapshot(), tail.state().newestSnapshot())) {
        return false;
      }
      throw e;
    }
  }

  private boolean isTakingOver(JobState job) {
    return job.isAssignedTo(identity.resource(), identity.revision())
        && job.placement().pausedAt() != null
        && !job.placement().confirmed();
  }

  private boolean isFulfilled(JobState job, PrepareRequest request) {
    return job.isAssignedTo(identity.resource(), identity.revision())
        && job.placement().confirmed()
        && Objects.requireNonNull(job.assignment()).parallelism() == request.parallelism();
  }

  private synchronized boolean isAsked(PrepareRequest request) {
    return current != null && current.request().equals(request);
  }

  private synchronized PrepareRequest awaitRequest() throws InterruptedException {
    while (current == null) {
      wait();
    }
    return current.request();
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only makes the next try sooner.
  private synchronized void awaitAnother(PrepareRequest request, long millis)
      throws InterruptedException {
    if (isAsked(request)) {
      wait(millis);
    }
  }

  private synchronized void show(PrepareRequest request, Stage stage, @Nullable String problem) {
    if (isAsked(request)) {
      current = new Preparation(request, stage, problem);
    }
  }

  private synchronized void forget(PrepareRequest request) {
    if (isAsked(request)) {
      current = null;
    }
  }
}
