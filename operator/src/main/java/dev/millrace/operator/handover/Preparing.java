package dev.millrace.operator.handover;

import static dev.millrace.operator.handover.Reasons.describe;

import dev.millrace.operator.handover.Observation.Obstacle;
import dev.millrace.operator.handover.Worker.Trouble;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.Preparation;
import dev.millrace.runtime.control.Preparation.Stage;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The step Prepare: gets the pods that are to run next ready, and tells why they are not. */
final class Preparing extends Pass {
  private final String revision;
  private final int pods;
  private final PrepareRequest request;
  private final List<Worker> workers;

  /**
   * @param restore where the job is to start, if not at its newest snapshot
   */
  Preparing(Pass shared, Goal.@Nullable Restore restore) {
    super(shared);
    this.revision = restore == null ? goal.revision() : restore.revision();
    this.pods = revision.equals(goal.revision()) ? goal.pods() : 1;
    this.request =
        new PrepareRequest(
            goal.parallelism(),
            goal.discardState(),
            restore == null ? null : restoreRequest(goal, restore));
    this.workers =
        IntStream.range(0, pods)
            .mapToObj(index -> situation.worker(revision, index))
            .filter(Objects::nonNull)
            .toList();
  }

  static RestoreRequest restoreRequest(Goal goal, Goal.Restore restore) {
    return new RestoreRequest(restore.key(), null, restore.uri(), goal.discardState());
  }

  /** Has workers that prepare for an edit which no longer stands let go of what they fetched. */
  static void cancelExcept(Pass pass, @Nullable String revision) {
    for (Group group : pass.situation.observed.groups()) {
      for (Worker worker :
          group.revision().equals(revision) ? List.<Worker>of() : group.workers()) {
        Preparation preparation = worker.status() == null ? null : worker.status().preparation();
        if (preparation != null && preparation.request().parallelism() > 0) {
          pass.report.add(new Action.Prepare(worker.pod(), PrepareRequest.NONE));
        }
      }
    }
  }

  String revision() {
    return revision;
  }

  /** Needs the pods, and tells each what to prepare for. */
  void ask() {
    Worker first = situation.worker(revision, 0);
    // One pod is enough to go on saying that a program is refused.
    sizes.need(revision, first != null && refusal(first) != null ? 1 : pods);
    for (Worker worker : workers) {
      if (worker.status() != null
          && !worker.is(State.REFUSED)
          && worker.preparation(request) == null) {
        report.add(new Action.Prepare(worker.pod(), request));
      }
    }
  }

  boolean isDone() {
    return workers.size() == pods && workers.stream().allMatch(this::isPrepared);
  }

  /** Whether nothing but a lack of room keeps the pods from being prepared. */
  boolean lacksOnlyRoom() {
    return situation.has(revision, Trouble.NO_ROOM)
        && workers.stream()
            .allMatch(worker -> worker.trouble() == Trouble.NO_ROOM || isPrepared(worker));
  }

  /**
   * @param phase the job's phase while the pods are on their way
   * @param undisturbed its phase if they cannot come
   */
  Decision waitFor(Phase phase, Phase undisturbed) {
    report.enter(Step.PREPARE, report.wasUnderWay());
    Decision blocked = blocked(undisturbed);
    if (blocked != null) {
      return blocked;
    }
    String problem = problem();
    if (!isDone() && report.hasWaited(goal.timeout())) {
      return report.stalled(
          undisturbed,
          "TimedOut",
          "The new pods are not ready after %d s (spec.handover.timeout). %s"
              .formatted(
                  goal.timeout().toSeconds(),
                  problem == null ? situation.cause(revision, pods) : problem));
    }
    String message = "Preparing " + describe(goal.revision(), goal.parallelism()) + ".";
    return report.working(phase, "Prepare", problem == null ? message : message + " " + problem);
  }

  /** Tells why the pods cannot get ready by waiting alone, if that is so. */
  @Nullable Decision blocked(Phase phase) {
    Obstacle obstacle = situation.obstacle(revision);
    if (obstacle != null) {
      return report.stalled(
          phase,
          obstacle.kind() == Obstacle.Kind.NOT_ALLOWED ? "NotAllowed" : "CannotCreatePods",
          situation.mask(obstacle.message()));
    }
    for (Worker worker : workers) {
      String refusal = refusal(worker);
      if (refusal != null) {
        return report.stalled(
            phase == Phase.PENDING ? Phase.FAILED : phase, "Refused", situation.mask(refusal));
      }
      String problem = worker.problem();
      if (problem != null && worker.trouble() == Trouble.CANNOT_START) {
        return report.stalled(phase, "CannotStart", situation.mask(problem));
      }
      boolean blind = worker.hasPlanned() && worker.view() == null;
      if (problem != null && blind && (worker.is(State.FAILED) || hasFailedForLong())) {
        return report.stalled(phase, "StorageUnreadable", situation.mask(problem));
      }
    }
    return null;
  }

  private boolean hasFailedForLong() {
    return situation.view == null
        ? situation.hasBeenBlindFor(situation.grace())
        : report.hasWaited(situation.grace());
  }

  private boolean isPrepared(Worker worker) {
    JobView view = worker.view();
    if (view == null || !worker.hasPlanned()) {
      return false;
    }
    Preparation preparation = worker.preparation(request);
    boolean nothingToFetch =
        request.restore() == null && view.lastCheckpoint() == null && situation.running() == null;
    return nothingToFetch || (preparation != null && preparation.stage() == Stage.CAUGHT_UP);
  }

  private @Nullable String refusal(Worker worker) {
    Preparation preparation = worker.preparation(request);
    if (preparation != null && preparation.stage() == Stage.REFUSED) {
      return preparation.problem();
    }
    return worker.is(State.REFUSED) ? worker.problem() : null;
  }

  private @Nullable String problem() {
    for (Worker worker : workers) {
      Preparation preparation = worker.preparation(request);
      String problem = preparation == null ? worker.problem() : preparation.problem();
      if (problem != null && !isPrepared(worker)) {
        return situation.mask(problem);
      }
    }
    return null;
  }
}
