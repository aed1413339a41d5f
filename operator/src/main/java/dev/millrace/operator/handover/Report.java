package dev.millrace.operator.handover;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.JobStatus.Home;
import dev.millrace.operator.resource.JobStatus.LastHandover;
import dev.millrace.operator.resource.JobStatus.Progress;
import dev.millrace.operator.resource.JobStatus.Snapshot;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.Step;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.SnapshotInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects one {@link Decision}: its actions, its step, and the status that follows from them. */
final class Report {
  private static final int MAX_MESSAGE = 1000;

  private final Situation situation;
  private final JobStatus before;
  private final List<Action> actions = new ArrayList<>();

  /** The view, if it is about this job's own state. */
  private final @Nullable JobView view;

  private @Nullable Progress progress;

  Report(Situation situation) {
    this.situation = situation;
    this.before = situation.before;
    this.progress = before.progress();
    this.view = situation.hasLostState() || situation.isOwnedByAnother() ? null : situation.view;
  }

  void add(Action action) {
    actions.add(action);
  }

  void removeAllGroups() {
    situation.observed.groups().forEach(group -> add(new Action.Remove(group.revision())));
  }

  /** Whether the written status already tells of the current assignment. */
  boolean isAnnounced() {
    Progress last = before.progress();
    return last != null
        && (situation.view == null || last.assignment() == situation.assignmentNumber());
  }

  /** Whether the written status is at this step for the current assignment. */
  boolean wasAt(Step step) {
    Progress last = before.progress();
    return last != null && last.step() == step && isAnnounced();
  }

  /** Whether the written status tells of getting ready for this very generation. */
  boolean wasUnderWay() {
    return (wasAt(Step.PREPARE) || wasAt(Step.SAVEPOINT))
        && Objects.requireNonNull(before.progress()).generation() == situation.goal.generation();
  }

  /**
   * Enters a step, or stays in it.
   *
   * @param keepClock whether its time-out goes on counting from the written status
   */
  void enter(Step step, boolean keepClock) {
    Progress last = before.progress();
    long assignment =
        situation.view == null && last != null ? last.assignment() : situation.assignmentNumber();
    String since = keepClock && last != null ? last.since() : text(situation.observed.now());
    progress = new Progress(step, situation.goal.generation(), assignment, since);
  }

  void enter(Step step) {
    enter(step, wasAt(step));
  }

  boolean hasWaited(Duration wait) {
    return situation.hasPassed(wait, Instant.parse(Objects.requireNonNull(progress).since()));
  }

  /** Names the snapshot that the next coordinator restores. */
  @Nullable String newestSnapshot() {
    SnapshotInfo newest = view == null ? null : view.lastCheckpoint();
    return newest == null
        ? null
        : (newest.savepoint() ? "savepoint " : "checkpoint ") + snapshot(newest).uri();
  }

  Decision ready(Phase phase, String reason, String message) {
    return decide(Condition.READY, phase, reason, message, false);
  }

  Decision working(Phase phase, String reason, String message) {
    return decide(Condition.RECONCILING, phase, reason, message, false);
  }

  Decision struggling(Phase phase, String reason, String message) {
    return decide(Condition.RECONCILING, phase, reason, message, true);
  }

  Decision stalled(Phase phase, String reason, String message) {
    return decide(Condition.STALLED, phase, reason, message, true);
  }

  private Decision decide(
      String holds, Phase phase, String reason, String message, boolean warning) {
    List<Condition> conditions =
        Stream.of(Condition.READY, Condition.RECONCILING, Condition.STALLED)
            .map(type -> condition(type, type.equals(holds), reason, shorten(message)))
            .toList();
    String revision = before.revision();
    int parallelism = before.parallelism();
    if (situation.view != null || phase == Phase.SUSPENDED || phase == Phase.FINISHED) {
      Assignment running = view == null ? null : situation.running();
      revision = running == null ? null : running.revision();
      parallelism = running == null ? 0 : running.parallelism();
    }
    Location home = situation.home;
    // Released state becomes this job's only when it takes the storage.
    JobView own = view != null && (situation.isOwner() || view.finished()) ? view : null;
    JobStatus status =
        new JobStatus(
            situation.goal.generation(),
            phase,
            parallelism,
            situation.goal.selector(),
            revision,
            view == null
                ? before.storage()
                : new Home(home.claimName(), home.uri(), view.lineage()),
            own == null || own.lastCheckpoint() == null
                ? before.lastCheckpoint()
                : snapshot(own.lastCheckpoint()),
            own == null || own.lastSavepoint() == null
                ? before.lastSavepoint()
                : snapshot(own.lastSavepoint()),
            own == null ? before.lastHandover() : lastHandover(own),
            progress,
            before.autoscaler(),
            conditions);
    return new Decision(List.copyOf(actions), status, warning);
  }

  private Condition condition(String type, boolean holds, String reason, String message) {
    Condition last = before.condition(type);
    String status = holds ? "True" : "False";
    String changed =
        last != null && last.status().equals(status)
            ? last.lastTransitionTime()
            : text(situation.observed.now());
    return new Condition(type, status, reason, message, situation.goal.generation(), changed);
  }

  private @Nullable LastHandover lastHandover(JobView own) {
    Assignment current = own.assignment();
    if (current == null || !own.confirmed() || own.previous() == null) {
      return before.lastHandover();
    }
    return new LastHandover(Reasons.word(current), own.pauseMillis());
  }

  private Snapshot snapshot(SnapshotInfo info) {
    return new Snapshot(
        info.id(),
        situation.home.uri() + "/" + info.path(),
        text(Instant.ofEpochMilli(info.time())));
  }

  static String shorten(String message) {
    return message.codePointCount(0, message.length()) <= MAX_MESSAGE
        ? message
        : message.substring(0, message.offsetByCodePoints(0, MAX_MESSAGE - 3)) + "...";
  }

  private static String text(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
