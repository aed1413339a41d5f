package dev.millrace.operator.handover;

import dev.millrace.operator.handover.Worker.Trouble;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.JobStatus.Handled;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts that follow from an {@link Observation}. */
final class Situation {
  private static final Duration LONGEST_GRACE = Duration.ofSeconds(30);

  final Observation observed;
  final Goal goal;
  final JobStatus before;
  final Handled handled;

  /** The storage whose log counts. It follows the spec only once no pod uses the former one. */
  final Location home;

  /** The freshest view of that log; null if no worker gave one. */
  final @Nullable JobView view;

  private final @Nullable Worker witness;

  Situation(Observation observed) {
    this.observed = observed;
    this.goal = observed.goal();
    this.before = observed.status();
    Goal.Restore restore = goal.wishes().restore();
    this.handled =
        Objects.requireNonNullElse(
            before.handled(),
            new Handled(null, restore == null ? null : restore.key(), null, null, null));
    Location recorded = recordedLocation();
    boolean staying =
        recorded != null
            && (goal.deleted()
                || observed.groups().stream().anyMatch(group -> group.location().equals(recorded)));
    this.home = staying ? Objects.requireNonNull(recorded) : goal.location();

    Worker freshest = null;
    JobView freshestView = null;
    for (Worker worker : workersAtHome().toList()) {
      JobView seen = worker.view();
      if (seen != null && (freshestView == null || seen.entry() > freshestView.entry())) {
        freshest = worker;
        freshestView = seen;
      }
    }
    this.witness = freshest;
    this.view = freshestView;
  }

  @Nullable Location recordedLocation() {
    JobStatus.Home storage = before.storage();
    return storage == null ? null : new Location(storage.claimName(), storage.uri());
  }

  /** Whether the spec names other storage than that which the job's pods use. */
  boolean isMoved() {
    return !home.equals(goal.location());
  }

  Stream<Worker> workersAtHome() {
    return observed.groups().stream()
        .filter(group -> group.location().equals(home))
        .flatMap(group -> group.workers().stream());
  }

  /** A pod that can reach the log. Only while there is a view. */
  Worker witness() {
    return Objects.requireNonNull(witness);
  }

  String witnessRevision() {
    return Objects.requireNonNull(witness().status()).revision();
  }

  @Nullable Group group(@Nullable String revision) {
    return observed.groups().stream()
        .filter(group -> group.revision().equals(revision))
        .findAny()
        .orElse(null);
  }

  int replicas(String revision) {
    Group group = group(revision);
    return group == null ? 0 : group.replicas();
  }

  @Nullable Worker worker(String revision, int index) {
    Group group = group(revision);
    return group == null ? null : group.worker(index);
  }

  boolean has(String revision, Trouble trouble) {
    Group group = group(revision);
    return group != null
        && group.workers().stream().anyMatch(worker -> worker.trouble() == trouble);
  }

  /** Whether waiting will not give this revision a worker 0 that works. */
  boolean isBroken(String revision) {
    Worker first = worker(revision, 0);
    return obstacle(revision) != null || (first != null && first.isBroken());
  }

  Observation.@Nullable Obstacle obstacle(String revision) {
    Observation.Obstacle obstacle = observed.obstacle();
    return obstacle != null && obstacle.revision().equals(revision) ? obstacle : null;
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
    return pods(assignment.revision(), assignment.parallelism());
  }

  int pods(String revision, int parallelism) {
    Group group = group(revision);
    return Group.podsFor(parallelism, group == null ? goal.slotsPerPod() : group.slotsPerPod());
  }

  boolean hasAllPods(Assignment assignment) {
    return IntStream.range(0, pods(assignment))
        .mapToObj(index -> worker(assignment.revision(), index))
        .allMatch(worker -> worker != null && worker.trouble() == Trouble.NONE);
  }

  /** Why an assignment is not running, as well as can be told. */
  String cause(Assignment assignment) {
    return cause(assignment.revision(), pods(assignment));
  }

  String cause(String revision, int pods) {
    Observation.Obstacle obstacle = obstacle(revision);
    if (obstacle != null) {
      return mask(obstacle.message());
    }
    String silent = null;
    for (int index = 0; index < pods; index++) {
      Worker worker = worker(revision, index);
      if (worker != null && worker.problem() != null) {
        return mask(worker.problem());
      }
      if (silent == null && worker == null) {
        silent = "Worker " + index + " has no pod yet.";
      } else if (silent == null && worker != null && !worker.hasPlanned()) {
        silent = "Pod " + worker.pod() + " is starting or does not answer.";
      }
    }
    return silent == null ? "The workers are connecting and fetching their state." : silent;
  }

  String mask(String foreignText) {
    return observed.mask().apply(foreignText);
  }

  boolean isOwner() {
    return view != null && goal.resource().equals(view.owner());
  }

  boolean isOwnedByAnother() {
    return view != null && view.owner() != null && !isOwner();
  }

  /** Whether the view is about this job's own state, or state that it may take. */
  boolean seesOwnState() {
    return view != null && !isOwnedByAnother() && !hasLostState();
  }

  /** Whether the job has stopped with output that it has yet to publish. */
  boolean owesOutput() {
    return view != null && isOwner() && !hasLostState() && !view.published();
  }

  boolean hasState() {
    return before.lastCheckpoint() != null
        || (view != null && isOwner() && view.lastCheckpoint() != null);
  }

  /** Whether the storage lacks state that this job is known to have had. */
  boolean hasLostState() {
    JobStatus.Snapshot known = before.lastCheckpoint();
    JobStatus.Home storage = before.storage();
    if (view == null || known == null || storage == null || hasJustRestored()) {
      return false;
    }
    SnapshotInfo found = view.lastCheckpoint();
    return !view.lineage().equals(storage.lineage()) || found == null || found.id() < known.id();
  }

  /**
   * Whether a restore that this job asked for has begun a lineage that the status does not know.
   */
  boolean hasJustRestored() {
    return view != null
        && isOwner()
        && !view.restores().isEmpty()
        && restoring().contains(view.restores().get(view.restores().size() - 1));
  }

  List<String> restoring() {
    return Objects.requireNonNullElse(handled.restoring(), List.of());
  }

  /** The value of restoreFrom, unless it is known to have acted or must wait for a resume. */
  Goal.@Nullable Restore pendingRestore() {
    Goal.Restore restore = goal.wishes().restore();
    return restore == null
            || goal.parallelism() == 0
            || restore.key().equals(handled.restoreFrom())
            || (view != null && view.restores().contains(restore.key()))
        ? null
        : restore;
  }

  /** How long something that fails gets to recover before a handover goes on without it. */
  Duration grace() {
    Duration quarter = goal.timeout().dividedBy(4);
    return LONGEST_GRACE.compareTo(quarter) < 0 ? LONGEST_GRACE : quarter;
  }

  /** Whether no worker has given a view of the log for so long. */
  boolean hasBeenBlindFor(Duration wait) {
    JobStatus.Progress last = before.progress();
    return view == null
        && last != null
        && last.blindSince() != null
        && hasPassed(wait, last.blindSince());
  }

  boolean hasPassed(Duration wait, String since) {
    return !observed.now().isBefore(Instant.parse(since).plus(wait));
  }

  /** Asks for the goal. */
  AssignRequest request(String reason) {
    return new AssignRequest(
        assignmentNumber(),
        goal.revision(),
        goal.parallelism(),
        reason,
        goal.generation(),
        false,
        goal.discardState());
  }

  /** Asks for nothing to run. The revision that wrote the newest snapshot is to publish it. */
  AssignRequest stop(Assignment current, String reason) {
    JobView seen = Objects.requireNonNull(view);
    Assignment previous = seen.previous();
    Assignment writer =
        !seen.confirmed() && previous != null && replicas(previous.revision()) > 0
            ? previous
            : current;
    return new AssignRequest(
        current.number(),
        writer.revision(),
        0,
        reason,
        goal.generation(),
        false,
        writer.discardState());
  }

  Phase health(Assignment current) {
    if (canTakeSavepoint(current)) {
      return Phase.RUNNING;
    }
    return isHopeless(current) ? Phase.FAILED : Phase.RECOVERING;
  }
}
