package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The facts that follow from an {@link Observation}. */
final class Situation {
  /** How long a failing job gets to recover before a handover goes on without it. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  final Observation observed;
  final Goal goal;
  final JobStatus before;

  /** The storage whose log counts. It follows the spec only once no pod uses the former one. */
  final Location home;

  /** The freshest view of that log; null if no worker gave one. */
  final @Nullable JobView view;

  private final @Nullable Worker witness;

  Situation(Observation observed) {
    this.observed = observed;
    this.goal = observed.goal();
    this.before = observed.status();
    Location recorded = recordedLocation(before);
    boolean staying =
        recorded != null
            && (goal.deleted()
                || observed.groups().stream().anyMatch(group -> group.location().equals(recorded)));
    this.home = staying ? Objects.requireNonNull(recorded) : goal.location();

    Worker freshest = null;
    JobView freshestView = null;
    for (Group group : observed.groups()) {
      for (Worker worker : group.location().equals(home) ? group.workers() : List.<Worker>of()) {
        JobView seen = worker.view();
        if (seen != null && (freshestView == null || seen.entry() > freshestView.entry())) {
          freshest = worker;
          freshestView = seen;
        }
      }
    }
    this.witness = freshest;
    this.view = freshestView;
  }

  static @Nullable Location recordedLocation(JobStatus status) {
    JobStatus.Home storage = status.storage();
    return storage == null ? null : new Location(storage.claimName(), storage.uri());
  }

  /** A pod that can reach the log. Only while there is a view. */
  String witness() {
    return Objects.requireNonNull(witness).pod();
  }

  @Nullable Group group(String revision) {
    return observed.groups().stream()
        .filter(group -> group.revision().equals(revision))
        .findAny()
        .orElse(null);
  }

  @Nullable Worker worker(String revision, int index) {
    Group group = group(revision);
    return group == null ? null : group.worker(index);
  }

  long assignmentNumber() {
    Assignment current = view == null ? null : view.assignment();
    return current == null ? Assignment.NONE : current.number();
  }

  /** The assignment, if it lets something run. */
  @Nullable Assignment running() {
    Assignment current = view == null || view.finished() ? null : view.assignment();
    return current == null || current.parallelism() == 0 ? null : current;
  }

  /** How the assignment's coordinator is doing; null if it is silent or has not taken it up. */
  @Nullable State coordinatorState(Assignment assignment) {
    Worker first = worker(assignment.revision(), 0);
    WorkerStatus status = first == null ? null : first.status();
    if (status == null) {
      return null;
    }
    return status.state() == State.REFUSED || status.assignment() == assignment.number()
        ? status.state()
        : null;
  }

  String coordinator(Assignment assignment) {
    return Objects.requireNonNull(worker(assignment.revision(), 0)).pod();
  }

  boolean canTakeSavepoint(Assignment assignment) {
    State state = coordinatorState(assignment);
    return state == State.RUNNING || state == State.STOPPING;
  }

  /** Whether waiting cannot make the assignment run. */
  boolean isHopeless(Assignment assignment) {
    State state = coordinatorState(assignment);
    return state == State.FAILED
        || state == State.REFUSED
        || (group(assignment.revision()) == null
            && (goal.deleted() || !assignment.revision().equals(goal.revision())));
  }

  int pods(Assignment assignment) {
    Group group = group(assignment.revision());
    return Group.podsFor(
        assignment.parallelism(), group == null ? goal.slotsPerPod() : group.slotsPerPod());
  }

  boolean hasAllPods(Assignment assignment) {
    return IntStream.range(0, pods(assignment))
        .allMatch(index -> worker(assignment.revision(), index) != null);
  }

  /** Why an assignment is not running, as well as can be told. */
  String cause(Assignment assignment) {
    return cause(assignment.revision(), pods(assignment));
  }

  String cause(String revision, int pods) {
    String silent = null;
    for (int index = 0; index < pods; index++) {
      Worker worker = worker(revision, index);
      if (worker != null && worker.problem() != null) {
        return worker.problem();
      }
      if (silent == null && worker == null) {
        silent =
            "Worker %d has no pod. If that lasts, see `kubectl describe statefulset -l %s`."
                .formatted(index, goal.selector());
      } else if (silent == null && worker != null && !worker.isPrepared()) {
        silent = "Pod " + worker.pod() + " is starting or does not answer.";
      }
    }
    return silent == null ? "The workers are connecting and restoring their state." : silent;
  }

  /** A sentence to add when a job stops with output that only its next run can publish. */
  String unpublished() {
    return view == null || view.published()
        ? ""
        : " Output of the newest checkpoint may stay unpublished until the job runs again.";
  }

  boolean isOwner() {
    return view != null && goal.resource().equals(view.owner());
  }

  boolean isOwnedByAnother() {
    return view != null && view.owner() != null && !isOwner();
  }

  boolean hasState() {
    return before.lastCheckpoint() != null
        || (view != null && isOwner() && view.lastCheckpoint() != null);
  }

  /** Whether the storage lacks state that this job is known to have had. */
  boolean hasLostState() {
    JobStatus.Snapshot known = before.lastCheckpoint();
    JobStatus.Home storage = before.storage();
    if (view == null || known == null || storage == null) {
      return false;
    }
    SnapshotInfo found = view.lastCheckpoint();
    return !view.lineage().equals(storage.lineage()) || found == null || found.id() < known.id();
  }

  Duration grace() {
    return GRACE.compareTo(observed.timeout()) < 0 ? GRACE : observed.timeout();
  }

  boolean hasPassed(Duration wait, Instant since) {
    return !observed.now().isBefore(since.plus(wait));
  }

  boolean isGoalPrepared() {
    for (int index = 0; index < goal.pods(); index++) {
      Worker worker = worker(goal.revision(), index);
      if (worker == null || !worker.isPrepared()) {
        return false;
      }
    }
    return true;
  }

  AssignRequest request(String reason) {
    return new AssignRequest(
        assignmentNumber(), goal.revision(), goal.parallelism(), reason, goal.generation(), false);
  }

  String reason(Assignment current) {
    if (goal.parallelism() == 0) {
      return Reasons.SUSPEND;
    }
    return current.revision().equals(goal.revision()) ? Reasons.RESCALE : Reasons.UPGRADE;
  }

  Phase health(Assignment current) {
    if (canTakeSavepoint(current)) {
      return Phase.RUNNING;
    }
    return isHopeless(current) ? Phase.FAILED : Phase.RECOVERING;
  }
}
