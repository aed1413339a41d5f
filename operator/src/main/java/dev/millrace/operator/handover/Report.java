package dev.millrace.operator.handover;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.JobStatus.Handled;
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
import org.jspecify.annotations.Nullable;

/** Collects one {@link Decision}: its actions, its step, and the status that follows from them. */
final class Report {
  private static final int MAX_MESSAGE = 2000;
  private static final int REMEMBERED_RESTORES = 8;

  private final Situation situation;
  private final JobStatus before;
  private final List<Action> actions = new ArrayList<>();
  private final List<Decision.Saving> savepoints = new ArrayList<>();
  private final List<String> restoring;

  /** The view, if it is about this job's own state. */
  private final @Nullable JobView view;

  private @Nullable Progress progress;
  private @Nullable String scheduled;

  Report(Situation situation) {
    this.situation = situation;
    this.before = situation.before;
    this.progress = before.progress();
    this.view = situation.seesOwnState() ? situation.view : null;
    this.restoring = new ArrayList<>(situation.restoring());
    this.scheduled = situation.handled.schedule();
  }

  void add(Action action) {
    actions.add(action);
  }

  void add(Decision.Saving savepoint) {
    savepoints.add(savepoint);
  }

  void removeAllGroups() {
    situation.observed.groups().forEach(group -> add(new Action.Remove(group.revision())));
  }

  /** Notes a restore before it is asked for, so that its lineage is not taken for lost state. */
  void expectRestore(String key) {
    restoring.add(key);
    if (restoring.size() > REMEMBERED_RESTORES) {
      restoring.remove(0);
    }
  }

  /** Notes the time up to which no scheduled savepoint is owed; null while there is no schedule. */
  void scheduleServed(@Nullable Instant time) {
    scheduled = time == null ? null : text(time);
  }

  /** Whether the written status already tells of the current assignment. */
  boolean isAnnounced() {
    Progress last = before.progress();
    return last != null
        && (situation.view == null || last.assignment() == situation.assignmentNumber());
  }

  /** Whether the written status is at this step for the current assignment. */
  boolean wasAt(Step step) {
    return wasEverAt(step) && isAnnounced();
  }

  /** Whether the written status is at this step, for whichever assignment. */
  boolean wasEverAt(Step step) {
    Progress last = before.progress();
    return last != null && last.step() == step;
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
    enter(step, keepClock, null, null);
  }

  void enter(Step step) {
    enter(step, wasAt(step));
  }

  /** The last two parameters are those of {@link Progress}. */
  void enter(Step step, boolean keepClock, @Nullable String stopped, @Nullable String failure) {
    Progress last = before.progress();
    long assignment =
        situation.view == null && last != null ? last.assignment() : situation.assignmentNumber();
    String since = keepClock && last != null ? last.since() : now();
    progress =
        new Progress(
            step,
            situation.goal.generation(),
            assignment,
            since,
            stopped,
            failure == null ? null : shorten(failure),
            null);
  }

  boolean hasWaited(Duration wait) {
    return situation.hasPassed(wait, Objects.requireNonNull(progress).since());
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
    String revision = before.revision();
    int parallelism = before.parallelism();
    if (situation.view != null || phase == Phase.SUSPENDED || phase == Phase.FINISHED) {
      Assignment running = view == null ? null : situation.running();
      revision = running == null ? revision : running.revision();
      parallelism = running == null ? 0 : running.parallelism();
    }
    // Released state becomes this job's only when it takes the storage.
    JobView own = view != null && (situation.isOwner() || view.finished()) ? view : null;
    Snapshot lastCheckpoint = before.lastCheckpoint();
    if (own != null) {
      lastCheckpoint = own.lastCheckpoint() == null ? null : snapshot(own.lastCheckpoint());
    }
    long generation = situation.goal.generation();
    JobStatus status =
        new JobStatus(
            generation,
            phase,
            parallelism,
            situation.goal.selector(),
            revision,
            storage(),
            lastCheckpoint,
            lastSavepoint(own),
            own == null ? before.lastHandover() : lastHandover(own),
            progress(),
            handled(),
            before.autoscaler(),
            Condition.exactlyOne(
                holds, reason, shorten(message), generation, before.conditions(), now()));
    return new Decision(List.copyOf(actions), status, warning, List.copyOf(savepoints));
  }

  private @Nullable Home storage() {
    Home last = before.storage();
    JobView seen = before.lastCheckpoint() == null ? situation.view : view;
    if (seen == null) {
      return last;
    }
    boolean byDefault =
        situation.isMoved()
            ? last != null && last.byDefault()
            : situation.goal.wishes().defaultStorage();
    return new Home(situation.home.claimName(), situation.home.uri(), seen.lineage(), byDefault);
  }

  private @Nullable Progress progress() {
    if (progress == null) {
      return null;
    }
    Progress last = before.progress();
    String blindSince = null;
    if (situation.view == null
        && situation.observed.groups().stream().anyMatch(group -> group.replicas() > 0)) {
      blindSince = last == null || last.blindSince() == null ? now() : last.blindSince();
    }
    return new Progress(
        progress.step(),
        progress.generation(),
        progress.assignment(),
        progress.since(),
        progress.stopped(),
        progress.failure(),
        blindSince);
  }

  private Handled handled() {
    Handled last = situation.handled;
    Goal.Wishes wishes = situation.goal.wishes();
    String restored = last.restoreFrom();
    if (view != null) {
      restoring.removeAll(view.restores());
      if (wishes.restore() != null && view.restores().contains(wishes.restore().key())) {
        restored = wishes.restore().key();
      }
    }
    return new Handled(
        restored,
        last.createdWith(),
        restoring.isEmpty() ? null : List.copyOf(restoring),
        situation.isOwner() ? wishes.takeOverNonce() : last.takeOverNonce(),
        scheduled);
  }

  /** The newest of either kind: a handover's, or a self-contained one. */
  private @Nullable Snapshot lastSavepoint(@Nullable JobView own) {
    Snapshot newest = before.lastSavepoint();
    if (own != null && own.lastSavepoint() != null) {
      Snapshot logged = snapshot(own.lastSavepoint());
      if (newest == null || newest.id() > 0 || logged.time().compareTo(newest.time()) > 0) {
        newest = logged;
      }
    }
    for (Decision.Saving savepoint : savepoints) {
      Snapshot saved = savepoint.saved();
      if (saved != null && (newest == null || saved.time().compareTo(newest.time()) >= 0)) {
        newest = saved;
      }
    }
    return newest;
  }

  private @Nullable LastHandover lastHandover(JobView own) {
    Assignment current = own.assignment();
    if (current == null || !own.confirmed() || own.previous() == null) {
      return before.lastHandover();
    }
    return new LastHandover(Reasons.word(current.reason()), own.pauseMillis());
  }

  private Snapshot snapshot(SnapshotInfo info) {
    return snapshot(info.id(), info.path(), info.time());
  }

  Snapshot snapshot(long id, String path, long time) {
    return new Snapshot(id, situation.home.uri() + "/" + path, text(Instant.ofEpochMilli(time)));
  }

  static String shorten(String message) {
    return message.codePointCount(0, message.length()) <= MAX_MESSAGE
        ? message
        : message.substring(0, message.offsetByCodePoints(0, MAX_MESSAGE - 3)) + "...";
  }

  private String now() {
    return text(situation.observed.now());
  }

  private static String text(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
