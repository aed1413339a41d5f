package dev.millrace.operator.reconcile;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.operator.resource.JobStatus;
import java.time.Duration;
import java.time.Instant;

/** Bounds the routine work for all jobs together, which matters only once there are many. */
final class Pace {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration BETWEEN_VISITS = Duration.ofMillis(15);
  private static final Duration BETWEEN_CHECKPOINT_WRITES = Duration.ofMillis(300);
  private static final ObjectMapper TREES = new ObjectMapper();

  private Pace() {}

  /** Until a settled job's workers are asked again. An edit or a pod's event does not wait. */
  static Duration whileSettled(int jobs) {
    return longer(SHORTEST_PAUSE, BETWEEN_VISITS.multipliedBy(jobs));
  }

  /** The pause that one job would get, or more when very many start or recover at once. */
  static Duration whileUnsettled(Duration wanted, long unsettledJobs) {
    return longer(wanted, BETWEEN_VISITS.multipliedBy(unsettledJobs));
  }

  /** Any news is written at once, except that yet another checkpoint has completed. */
  static boolean isWorthWriting(JobStatus before, JobStatus after, int jobs) {
    JobStatus.Snapshot written = before.lastCheckpoint();
    JobStatus.Snapshot newest = after.lastCheckpoint();
    if (written == null || newest == null || written.equals(newest)) {
      return !after.equals(before);
    }
    Duration behind =
        Duration.between(Instant.parse(written.time()), Instant.parse(newest.time())).abs();
    return behind.compareTo(BETWEEN_CHECKPOINT_WRITES.multipliedBy(jobs - 1)) >= 0
        || !withoutCheckpoint(after).equals(withoutCheckpoint(before));
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  private static ObjectNode withoutCheckpoint(JobStatus status) {
    return TREES.<ObjectNode>valueToTree(status).without("lastCheckpoint");
  }
}
