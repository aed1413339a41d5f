package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.coordinator.RestorePoint;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.log.Claim;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.metrics.JobMetrics;
import dev.millrace.runtime.network.Credential;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Takes a small job of the engine's own through two handovers, between two workers in this process.
 * Loading and linking all that code takes a new JVM longer than the handover itself, so it is done
 * before the pause. No code of the user's runs.
 */
public final class Rehearsal {
  private static final String NAME = "rehearsal";
  private static final int WORKERS = 2;

  private Rehearsal() {}

  public static void run(JobGraph sample, Credential credential)
      throws IOException, InterruptedException {
    Storage storage = new MemoryStorage();
    JobSettings settings = JobSettings.of(Map.of(JobSettings.CHECKPOINT_INTERVAL, "30ms"));
    JobSetup setup = new JobSetup(sample, settings, 1, storage, true);
    JobLog log = new JobLog(storage, new SecureRandom());

    ExecutorService second =
        Executors.newSingleThreadExecutor(new DefaultThreadFactory(NAME, true));
    try (Participant leader = participant(setup, 0, credential);
        Participant follower = participant(setup, 1, credential)) {
      for (int round = 0; round < 2; round++) {
        log.assign(NAME, request(log.tail().state().assignmentNumber(), WORKERS));
        Ownership ownership = Objects.requireNonNull(log.claim(NAME, NAME, leader.address()));
        Claim claim = Objects.requireNonNull(ownership.state().claim());
        Future<?> following = second.submit(() -> follow(follower, claim));
        leader.lead(
            ownership,
            RestorePoint.of(setup, ownership.state()),
            new Coordinator.Listener() {
              @Override
              public void snapshotCompleted(SnapshotInfo snapshot, long millis) {
                leader.handOver(request(ownership.assignment().number(), 0));
              }
            });
        following.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      second.shutdownNow();
    }
  }

  private static boolean follow(Participant follower, Claim claim)
      throws IOException, InterruptedException {
    while (!follower.follow(claim)) {
      Thread.sleep(5);
    }
    return true;
  }

  private static Participant participant(JobSetup setup, int index, Credential credential)
      throws IOException {
    WorkerIdentity identity = new WorkerIdentity(NAME, NAME, index, "127.0.0.1", 0, 0, credential);
    return new Participant(setup, identity, System.err, new JobMetrics());
  }

  private static AssignRequest request(long expected, int parallelism) {
    return new AssignRequest(expected, NAME, parallelism, NAME, 0, false);
  }
}
