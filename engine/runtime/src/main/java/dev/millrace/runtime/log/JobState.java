package dev.millrace.runtime.log;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.SnapshotInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as its log describes it, and what each kind of entry does to that. {@link JobView}
 * describes the fields that they share.
 */
public record JobState(Tenure tenure, Placement placement, @Nullable Claim claim, History history) {
  static final JobState EMPTY =
      new JobState(
          new Tenure(null, List.of(), List.of()),
          new Placement(null, null, true, false, null, null, Timeline.EMPTY),
          null,
          new History("", List.of(), false, true, false));

  /** The savepoints of this many handovers are kept, as the way back from a bad upgrade. */
  private static final int RETAINED_SAVEPOINTS = 3;

  private static final int REMEMBERED_REQUESTS = 200;

  /** Who owns the storage, and the requests that may act on it only once. */
  public record Tenure(@Nullable String owner, List<String> restores, List<String> takeOvers) {
    Tenure ownedBy(@Nullable String resource) {
      return new Tenure(resource, restores, takeOvers);
    }
  }

  /**
   * The current assignment, and how far its handover has come.
   *
   * @param ending whether its coordinator is about to stop at a savepoint
   * @param pausedAt when the previous assignment stopped processing, in epoch milliseconds
   */
  public record Placement(
      @Nullable Assignment assignment,
      @Nullable Assignment previous,
      boolean confirmed,
      boolean ending,
      @Nullable Long pausedAt,
      @Nullable Long pauseMillis,
      Timeline timeline) {
    Placement asEnding(boolean isEnding) {
      return new Placement(
          assignment, previous, confirmed, isEnding, pausedAt, pauseMillis, timeline);
    }

    Placement claimed() {
      return new Placement(
          assignment, previous, confirmed, false, pausedAt, pauseMillis, timeline.claimed());
    }
  }

  /**
   * What the job has done.
   *
   * @param snapshots those that are retained, oldest first
   * @param afresh whether this lineage starts empty, so that all of those belong to earlier ones
   */
  public record History(
      String lineage,
      List<SnapshotInfo> snapshots,
      boolean afresh,
      boolean published,
      boolean finished) {}

  public String lineage() {
    return history.lineage;
  }

  public @Nullable String owner() {
    return tenure.owner;
  }

  public List<SnapshotInfo> snapshots() {
    return history.snapshots;
  }

  public boolean published() {
    return history.published;
  }

  public boolean finished() {
    return history.finished;
  }

  public @Nullable Assignment assignment() {
    return placement.assignment;
  }

  public long assignmentNumber() {
    return placement.assignment == null ? Assignment.NONE : placement.assignment.number();
  }

  /** The snapshot that the next claim restores. */
  public @Nullable SnapshotInfo newestSnapshot() {
    return history.afresh || snapshots().isEmpty() ? null : snapshots().get(snapshots().size() - 1);
  }

  /** Ids grow through all lineages, since files are named by them. */
  public long nextSnapshotId() {
    return snapshots().stream().mapToLong(SnapshotInfo::id).max().orElse(0) + 1;
  }

  /** Whether the output that a retained snapshot covers is known to have been published. */
  public boolean hasPublished(String path) {
    int place = snapshots().stream().map(SnapshotInfo::path).toList().indexOf(path);
    // A job takes no snapshot before it has published the one before.
    return place >= 0 && (published() || place < snapshots().size() - 1);
  }

  /** Whether something is assigned to run. */
  public boolean mayRun() {
    return !finished() && placement.assignment != null && placement.assignment.parallelism() > 0;
  }

  /** Whether a coordinator of this resource and revision may claim the job. */
  public boolean mayClaim(String resource, String revision) {
    return mayRun() && isAssignedTo(resource, revision);
  }

  /** Whether the assignment names this revision, at any parallelism. */
  public boolean isAssignedTo(String resource, String revision) {
    return resource.equals(owner())
        && placement.assignment != null
        && placement.assignment.revision().equals(revision);
  }

  public boolean mayOwn(String resource) {
    return tenure.owner == null || tenure.owner.equals(resource);
  }

  boolean accepts(String resource, AssignRequest request) {
    return mayOwn(resource)
        && request.expected() == assignmentNumber()
        && !(request.onlyIfUnconfirmed() && placement.confirmed);
  }

  JobState assigned(
      long entry,
      String resource,
      AssignRequest request,
      @Nullable Long pausedAt,
      String firstLineage) {
    Assignment next =
        new Assignment(
            entry,
            request.revision(),
            request.parallelism(),
            request.reason(),
            request.cause(),
            request.discardState());
    Assignment previous = placement.confirmed ? placement.assignment : placement.previous;
    return new JobState(
        tenure.ownedBy(resource),
        new Placement(
            next,
            previous,
            request.parallelism() == 0,
            false,
            pausedAt,
            null,
            placement.timeline.assigned(next, pausedAt)),
        null,
        lineage().isEmpty() ? new History(firstLineage, List.of(), false, true, false) : history);
  }

  JobState claimed(Claim next) {
    return new JobState(tenure, placement.claimed(), next, history);
  }

  JobState asEnding() {
    return new JobState(tenure, placement.asEnding(true), claim, history);
  }

  JobState snapshotted(SnapshotInfo snapshot, boolean hasOutput, int retain, long runningSince) {
    Placement confirmed = placement;
    if (!placement.confirmed) {
      Long pausedAt = placement.pausedAt;
      Long pause = pausedAt == null ? null : Math.max(0, runningSince - pausedAt);
      confirmed =
          new Placement(
              placement.assignment,
              placement.previous,
              true,
              placement.ending,
              null,
              pause,
              placement.timeline.confirmed(runningSince));
    }
    List<SnapshotInfo> kept = new ArrayList<>(snapshots());
    kept.add(snapshot);
    List<SnapshotInfo> alike =
        kept.stream().filter(other -> other.savepoint() == snapshot.savepoint()).toList();
    int limit = snapshot.savepoint() ? RETAINED_SAVEPOINTS : retain;
    kept.removeAll(alike.subList(0, Math.max(0, alike.size() - limit)));
    return new JobState(
        tenure,
        confirmed,
        claim,
        new History(lineage(), List.copyOf(kept), false, !hasOutput, finished()));
  }

  public JobState withOutputPublished() {
    return new JobState(
        tenure,
        placement,
        claim,
        new History(lineage(), snapshots(), history.afresh, true, finished()));
  }

  JobState asFinished() {
    return new JobState(
        tenure, placement, null, new History(lineage(), snapshots(), history.afresh, true, true));
  }

  JobState released(long entry) {
    return new JobState(tenure.ownedBy(null), idle(entry, "Release"), null, history);
  }

  JobState takenOver(long entry, String resource, String nonce) {
    Tenure taken = new Tenure(resource, tenure.restores, remember(tenure.takeOvers, nonce));
    return new JobState(taken, idle(entry, "TakeOver"), null, history);
  }

  JobState restored(
      long entry, String resource, String newLineage, String key, @Nullable SnapshotInfo snapshot) {
    List<SnapshotInfo> kept = new ArrayList<>(snapshots());
    if (snapshot != null) {
      kept.add(snapshot);
    }
    return new JobState(
        new Tenure(resource, remember(tenure.restores, key), tenure.takeOvers),
        idle(entry, "Restore"),
        null,
        new History(newLineage, List.copyOf(kept), snapshot == null, false, false));
  }

  private Placement idle(long entry, String reason) {
    String revision = placement.assignment == null ? "" : placement.assignment.revision();
    Assignment idle = new Assignment(entry, revision, 0, reason, 0, List.of());
    return new Placement(
        idle, null, true, false, null, null, placement.timeline.assigned(idle, null));
  }

  private static List<String> remember(List<String> earlier, String request) {
    return Stream.concat(earlier.stream(), Stream.of(request))
        .skip(Math.max(0, earlier.size() + 1 - REMEMBERED_REQUESTS))
        .toList();
  }

  public JobView view(long entry) {
    SnapshotInfo lastSavepoint =
        snapshots().stream().filter(SnapshotInfo::savepoint).reduce((a, b) -> b).orElse(null);
    return new JobView(
        entry,
        lineage(),
        owner(),
        placement.assignment,
        placement.previous,
        placement.confirmed,
        newestSnapshot(),
        lastSavepoint,
        published(),
        finished(),
        placement.pauseMillis,
        tenure.restores,
        tenure.takeOvers);
  }
}
