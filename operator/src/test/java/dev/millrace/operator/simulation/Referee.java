package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Group;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.Ownership;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Remembers what the user asked for and what was acknowledged, and holds the run to that. */
final class Referee {
  private final Output output;
  private final Set<String> namedState = new HashSet<>();
  private final Set<String> namedRestores = new HashSet<>();
  private final Set<String> namedNonces = new HashSet<>();
  private final Map<String, Long> restoredPositions = new HashMap<>();
  private final Map<String, Long> claimBySnapshot = new HashMap<>();
  private final Map<String, Long> acknowledged = new HashMap<>();
  private final Set<String> confirmedAssignments = new HashSet<>();
  private final Map<String, Long> rollbackOf = new HashMap<>();

  /**
   * The resources whose status shows state, and each lineage that a resource's status has shown.
   */
  private final Set<String> withState = new HashSet<>();

  private final Set<String> knownLineages = new HashSet<>();

  Referee(Output output) {
    this.output = output;
  }

  void edited(Goal goal) {
    namedState.addAll(goal.wishes().handover().discardState());
    namedNonces.add(goal.wishes().takeOverNonce());
    if (goal.wishes().restore() != null) {
      namedRestores.add(goal.wishes().restore().key());
    }
  }

  void written(String resource, JobStatus status) {
    if (status.lastCheckpoint() != null) {
      withState.add(resource);
      knownLineages.add(resource + status.storage().lineage());
    } else if (status.handled().restoreFrom() != null) {
      // It was told to start afresh, and has nothing to lose yet.
      withState.remove(resource);
    }
  }

  void sending(Goal goal, Action.Call call) {
    if (call instanceof Action.Assign assign && assign.request().reason().startsWith("Rollback")) {
      rollbackOf.put(goal.resource() + assign.request().cause(), assign.request().expected());
    } else if (call instanceof Action.TakeOver takeOver) {
      Invariant.ONLY_NAMED_STATE_GOES.check(namedNonces.contains(takeOver.request().nonce()), call);
    }
  }

  void restoring(String key, Output.State from) {
    Invariant.ONLY_NAMED_STATE_GOES.check(namedRestores.contains(key), key);
    restoredPositions.put(key, from.position());
  }

  void restored(FakeWorker worker, Ownership owner, Output.State from) {
    Invariant.ONLY_NAMED_STATE_GOES.check(
        from.id() == null
            || from.id().equals(worker.program.stateId())
            || namedState.contains(from.id()),
        from);
    JobState job = owner.state();
    Invariant.ONLY_NAMED_STATE_GOES.check(
        !job.tenure().restores().isEmpty()
            || !withState.contains(worker.resource)
            || knownLineages.contains(worker.resource + job.lineage()),
        job);
  }

  void acknowledged(long snapshot, Ownership owner, long position) {
    String lineage = owner.state().lineage();
    Long other = claimBySnapshot.put(lineage + snapshot, owner.claim());
    Invariant.SINGLE_OWNER.check(
        other == null, "snapshot " + snapshot + " by claims " + other + " and " + owner.claim());
    confirmedAssignments.add(lineage + "/" + owner.assignment().number());
    acknowledged.merge(lineage, position, Math::max);
  }

  void checkLog(Store store) {
    JobState job = store.job();
    List<String> restores = job.tenure().restores();
    if (!restores.isEmpty()) {
      output.origins.putIfAbsent(
          job.lineage(), restoredPositions.get(restores.get(restores.size() - 1)));
    }
    Invariant.STATE_NEVER_GOES_BACK.check(
        store.stateIn(job).position() >= acknowledged.getOrDefault(job.lineage(), 0L), job);
    Assignment current = job.assignment();
    if (current == null || current.parallelism() == 0) {
      return;
    }
    Invariant.ONLY_PREPARED_REVISIONS_RUN.check(
        !Set.of(Program.REFUSED, Program.BAD_IMAGE, Program.NONE)
                .contains(Program.of(current.revision()))
            || current.reason().endsWith("stop first")
            || current.reason().startsWith("Rollback"),
        current);
    if (current.reason().startsWith("Rollback")) {
      Long undone = rollbackOf.get(job.owner() + current.cause());
      Invariant.NO_ROLLBACK_AFTER_CONFIRM.check(
          !confirmedAssignments.contains(job.lineage() + "/" + undone), current);
    }
  }

  void checkDecision(Goal goal, List<Group> groups, List<Action> actions) {
    if (goal.deleted()
        || groups.stream().anyMatch(group -> !group.location().equals(goal.location()))) {
      return;
    }
    JobView seen =
        groups.stream()
            .flatMap(group -> group.workers().stream())
            .map(worker -> worker.status() == null ? null : worker.status().job())
            .filter(Objects::nonNull)
            .max(Comparator.comparingLong(JobView::entry))
            .orElse(null);
    if (seen == null
        || !goal.resource().equals(seen.owner())
        || seen.finished()
        || !seen.confirmed()) {
      return;
    }
    Assignment current = seen.assignment();
    for (Action action : actions) {
      boolean takesPods =
          (action instanceof Action.Remove remove && remove.revision().equals(current.revision()))
              || (action instanceof Action.Scale scale
                  && scale.revision().equals(current.revision())
                  && scale.replicas() * Manifest.SLOTS < current.parallelism());
      Invariant.ASSIGNED_PODS_STAY.check(!takesPods || current.parallelism() == 0, action);
    }
  }
}
