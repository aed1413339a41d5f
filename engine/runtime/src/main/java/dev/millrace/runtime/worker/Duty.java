package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.coordinator.RestorePoint;
import dev.millrace.runtime.log.Claim;
import dev.millrace.runtime.log.FencedException;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.protocol.Failure;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the job log, and does what it gives this worker to do: coordinate, follow or stand by.
 */
final class Duty {
  private static final Logger LOG = LoggerFactory.getLogger(Duty.class);

  private static final long FIRST_BACK_OFF_MILLIS = 250;
  private static final long LONGEST_BACK_OFF_MILLIS = 30_000;

  private final JobSetup setup;
  private final WorkerIdentity identity;
  private final JobLog log;
  private final LogWatch watch;
  private final Participant participant;
  private final Consumer<Standing> standing;

  private long followedClaim;
  private long ledClaim;
  private long assignment = Assignment.NONE;
  private @Nullable String trouble;
  private long backOffMillis;

  Duty(
      JobSetup setup,
      WorkerIdentity identity,
      JobLog log,
      LogWatch watch,
      Participant participant,
      Consumer<Standing> standing) {
    this.setup = setup;
    this.identity = identity;
    this.log = log;
    this.watch = watch;
    this.participant = participant;
    this.standing = standing;
  }

  /** Returns only by being interrupted. */
  void run() throws InterruptedException {
    while (true) {
      long began = System.nanoTime();
      try {
        act(watch.tail());
      } catch (FencedException fenced) {
        LOG.info(fenced.getMessage());
        giveWay();
      } catch (IOException | RuntimeException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        recover(
            Failure.of("The job's storage", e),
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
      }
    }
  }

  private void act(LogEntry tail) throws IOException, InterruptedException {
    JobState job = tail.state();
    if (job.assignmentNumber() != assignment) {
      assignment = job.assignmentNumber();
      trouble = null;
      backOffMillis = 0;
    }
    boolean assigned = job.mayClaim(identity.resource(), identity.revision());
    if (assigned && identity.index() == 0) {
      if (isReplaced(job)) {
        giveWay();
      } else {
        coordinate(tail);
      }
      return;
    }
    if (owesOutput(job)) {
      Publishing.atRest(setup, log, tail);
      return;
    }
    // Only a coordinator hears of checkpoints. For any other worker, a readable log ends trouble.
    trouble = null;
    backOffMillis = 0;
    show(job.finished() && identity.index() == 0 ? State.FINISHED : State.STANDBY, null);
    Claim claim = job.claim();
    if (!(assigned
        && claim != null
        && claim.number() != followedClaim
        && hasPlace(job)
        && follow(claim))) {
      watch.pause();
    }
  }

  /** A worker 0 that wakes from a freeze finds its workers gone before it finds the log changed. */
  private boolean isReplaced(JobState job) {
    Claim claim = job.claim();
    return ledClaim > assignment
        && claim != null
        && claim.number() > ledClaim
        && !claim.address().equals(participant.address());
  }

  /** If the taker is a second worker 0, claiming back at once would start a fight. */
  private void giveWay() throws InterruptedException {
    ledClaim = 0;
    show(State.STANDBY, null);
    awaitSilence(LONGEST_BACK_OFF_MILLIS + 3 * setup.settings().checkpointInterval().toMillis());
  }

  /** Throws if the program could not start from the log as it stands; null to look again. */
  private @Nullable RestorePoint restorePoint(LogEntry tail) throws IOException {
    try {
      return RestorePoint.of(setup, tail.state());
    } catch (RuntimeException e) {
      // An earlier worker 0 may have moved on, and collected the snapshot.
      if (log.tail().number() != tail.number()) {
        return null;
      }
      throw e;
    }
  }

  /** Whether the job was stopped without a savepoint, before its last output was published. */
  private boolean owesOutput(JobState job) {
    return identity.index() == 0
        && !job.published()
        && !job.mayRun()
        && job.isAssignedTo(identity.resource(), identity.revision());
  }

  private boolean hasPlace(JobState job) {
    int parallelism = Objects.requireNonNull(job.assignment()).parallelism();
    return (long) identity.index() * setup.slotsPerWorker() < parallelism;
  }

  /** Returns false if the claim's coordinator could not be joined. */
  private boolean follow(Claim claim) throws InterruptedException {
    try {
      if (participant.follow(claim)) {
        followedClaim = claim.number();
        watch.hurry();
        return true;
      }
    } catch (IOException unreachable) {
      LOG.debug("The coordinator of claim {} is out of reach", claim.number(), unreachable);
    }
    return false;
  }

  private void coordinate(LogEntry tail) throws IOException, InterruptedException {
    RestorePoint restored = restorePoint(tail);
    if (restored == null) {
      return;
    }
    Ownership ownership = log.claimAfter(tail, identity.resource(), participant.address());
    if (ownership == null) {
      watch.forget();
      return;
    }
    assignment = ownership.assignment().number();
    ledClaim = ownership.claim();
    show(trouble == null ? State.DEPLOYING : State.RECOVERING, trouble);
    Coordinator.Outcome outcome =
        participant.lead(
            ownership,
            restored,
            new Coordinator.Listener() {
              @Override
              public void running(@Nullable SnapshotInfo restored) {
                LOG.info(
                    "Running at parallelism {} from {}",
                    ownership.assignment().parallelism(),
                    restored == null ? "the start" : restored.path());
                show(trouble == null ? State.RUNNING : State.RECOVERING, trouble);
              }

              @Override
              public void snapshotCompleted(SnapshotInfo snapshot, long millis) {
                trouble = null;
                backOffMillis = 0;
                show(snapshot.savepoint() ? State.STOPPING : State.RUNNING, null);
              }
            });
    LOG.info(outcome == Coordinator.Outcome.FINISHED ? "The job has finished" : "Handed over");
  }

  /**
   * The failed attempt's time counts as backing off, so a worker that was long missed need not
   * wait.
   */
  private void recover(Failure failure, long spentMillis) throws InterruptedException {
    if (!failure.message().equals(trouble)) {
      LOG.warn(failure.message());
    }
    trouble = failure.message();
    backOffMillis =
        Math.min(LONGEST_BACK_OFF_MILLIS, Math.max(FIRST_BACK_OFF_MILLIS, 2 * backOffMillis));
    switch (failure.kind()) {
      case PASSING -> {
        show(State.RECOVERING, trouble);
        watch.await(
            entry -> entry.state().assignmentNumber() != assignment,
            Math.max(FIRST_BACK_OFF_MILLIS, backOffMillis - spentMillis));
      }
      case REFUSED, DAMAGED -> {
        show(failure.kind() == Failure.Kind.REFUSED ? State.REFUSED : State.FAILED, trouble);
        long seen = watch.seen();
        watch.await(entry -> entry.number() != seen, backOffMillis);
      }
    }
  }

  /** Waits until the assignment changes, or the log has stood still for so long. */
  private void awaitSilence(long millis) throws InterruptedException {
    try {
      while (watch.tail().state().assignmentNumber() == assignment) {
        long seen = watch.seen();
        if (!watch.await(entry -> entry.number() != seen, millis)) {
          return;
        }
      }
    } catch (IOException | RuntimeException unreadable) {
      LOG.debug("The next look at the log reports this", unreadable);
    }
  }

  private void show(State state, @Nullable String problem) {
    standing.accept(new Standing(state, problem, assignment));
  }
}
