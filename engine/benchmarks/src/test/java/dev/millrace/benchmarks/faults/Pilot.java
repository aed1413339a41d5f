package dev.millrace.benchmarks.faults;

import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.concurrent.TimeUnit;

/** Keeps the job moving towards its goal while the runner waits for something. */
final class Pilot {
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(4);
  private static final long POLL_MILLIS = 100;

  private final Fleet fleet;
  private final JobLog log;
  private Fleet.Goal goal;

  interface Condition {
    boolean holds(JobState job) throws IOException;
  }

  Pilot(Fleet fleet, Storage storage, Fleet.Goal first) {
    this.fleet = fleet;
    this.log = new JobLog(storage, new SecureRandom());
    this.goal = first;
  }

  Fleet.Goal goal() {
    return goal;
  }

  void aim(Fleet.Goal next) {
    goal = next;
  }

  JobState job() throws IOException {
    return log.tail().state();
  }

  boolean hasArrived(JobState job) {
    Assignment now = job.assignment();
    return now != null
        && now.revision().equals(goal.revision())
        && now.parallelism() == goal.parallelism()
        && job.placement().confirmed();
  }

  /**
   * Returns once the goal is met and, if that runs anything, a further checkpoint's output is out.
   */
  void settle() throws IOException, InterruptedException {
    long next = job().nextSnapshotId();
    await(
        "the job to reach " + goal,
        job ->
            hasArrived(job)
                && (goal.parallelism() == 0
                    ? job.published()
                    : job.nextSnapshotId() > next + (job.published() ? 0 : 1)));
  }

  void await(String what, Condition condition) throws IOException, InterruptedException {
    long began = System.nanoTime();
    for (JobState job = job(); !condition.holds(job); job = job()) {
      if (System.nanoTime() - began > PATIENCE_NANOS) {
        throw new Violation(
            "Stuck while waiting for " + what + ": " + fleet.member(goal.revision(), 0).status());
      }
      fleet.steer(goal, job);
      Thread.sleep(POLL_MILLIS);
    }
  }
}
