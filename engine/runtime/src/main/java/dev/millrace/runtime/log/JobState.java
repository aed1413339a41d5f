package dev.millrace.runtime.log;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.SnapshotInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job as its log describes it, and what each kind of entry does to that. {@link JobView}
 * describes the fields that they share.
 *
 * @param origin names the snapshot from which this lineage was started; empty if none
 * @param snapshots those that are retained, oldest first
 */
public record JobState(
    String lineage,
    String origin,
    @Nullable String owner,
    Placement placement,
    @Nullable Claim claim,
    List<SnapshotInfo> snapshots,
    boolean published,
    boolean finished) {

  static final JobState EMPTY =
      new JobState(
          "", "", null, new Placement(null, null, true, null, null), null, List.of(), true, false);

  /** The savepoints of this many handovers are kept, as the way back from a bad upgrade. */
  private static final int RETAINED_SAVEPOINTS = 3;

  /**
   * The current assignment, and how far its handover has come.
   *
   * @param pausedAt when the previous assignment stopped processing, in epoch milliseconds
   */
  public record Placement(
      @Nullable Assignment assignment,
      @Nullable Assignment previous,
      boolean confirmed,
      @Nullable Long pausedAt,
      @Nullable Long pauseMillis) {}

  public @Nullable Assignment assignment() {
    return placement.assignment;
  }

  public long assignmentNumber() {
    return placement.assignment == null ? Assignment.NONE : placement.assignment.number();
  }

  /** The snapshot that the next claim restores. */
  public @Nullable SnapshotInfo newestSnapshot() {
    return snapshots.isEmpty() ? null : snapshots.get(snapshots.size() - 1);
  }

  /** Whether the output that a snapshot of that lineage covers is known to have been published. */
  public boolean hasPublished(String snapshotLineage, String path) {
    int place = snapshots.stream().map(SnapshotInfo::path).toList().indexOf(path);
    // A lineage takes no snapshot before it has published the one before.
    return lineage.equals(snapshotLineage)
        && place >= 0
        && (published || place < snapshots.size() - 1);
  }

  /** Whether a coordinator of this resource and revision may claim the job. */
  public boolean mayClaim(String resource, String revision) {
    Assignment current = placement.assignment;
    return resource.equals(owner)
        && !finished
        && current != null
        && current.parallelism() > 0
        && current.revision().equals(revision);
  }

  boolean mayOwn(String resource) {
    return owner == null || owner.equals(resource);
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
            entry, request.revision(), request.parallelism(), request.reason(), request.cause());
    Assignment previous = placement.confirmed ? placement.assignment : placement.previous;
    return new JobState(
        lineage.isEmpty() ? firstLineage : lineage,
        origin,
        resource,
        new Placement(next, previous, request.parallelism() == 0, pausedAt, null),
        null,
        snapshots,
        published,
        finished);
  }

  JobState claimed(Claim next) {
    return new JobState(lineage, origin, owner, placement, next, snapshots, published, finished);
  }

  JobState snapshotted(SnapshotInfo snapshot, boolean hasOutput, int retain, long runningSince) {
    Placement confirmed = placement;
    if (!placement.confirmed) {
      Long pausedAt = placement.pausedAt;
      Long pause = pausedAt == null ? null : Math.max(0, runningSince - pausedAt);
      confirmed = new Placement(placement.assignment, placement.previous, true, null, pause);
    }
    List<SnapshotInfo> kept = new ArrayList<>(snapshots);
    kept.add(snapshot);
    List<SnapshotInfo> alike =
        kept.stream().filter(other -> other.savepoint() == snapshot.savepoint()).toList();
    int limit = snapshot.savepoint() ? RETAINED_SAVEPOINTS : retain;
    kept.removeAll(alike.subList(0, Math.max(0, alike.size() - limit)));
    return new JobState(
        lineage, origin, owner, confirmed, claim, List.copyOf(kept), !hasOutput, finished);
  }

  public JobState withOutputPublished() {
    return new JobState(lineage, origin, owner, placement, claim, snapshots, true, finished);
  }

  JobState asFinished() {
    return new JobState(lineage, origin, owner, placement, null, snapshots, true, true);
  }

  JobState released(long entry) {
    String revision = Objects.requireNonNull(placement.assignment).revision();
    Assignment idle = new Assignment(entry, revision, 0, "Release", 0);
    Placement nowhere = new Placement(idle, null, true, null, null);
    return new JobState(lineage, origin, null, nowhere, null, snapshots, published, finished);
  }

  JobState restored(String newLineage, String newOrigin, SnapshotInfo snapshot) {
    List<SnapshotInfo> kept = new ArrayList<>(snapshots);
    kept.add(snapshot);
    return new JobState(
        newLineage, newOrigin, owner, placement, null, List.copyOf(kept), false, false);
  }

  public JobView view(long entry) {
    SnapshotInfo lastSavepoint =
        snapshots.stream().filter(SnapshotInfo::savepoint).reduce((a, b) -> b).orElse(null);
    return new JobView(
        entry,
        lineage,
        owner,
        placement.assignment,
        placement.previous,
        placement.confirmed,
        newestSnapshot(),
        lastSavepoint,
        published,
        finished,
        placement.pauseMillis);
  }
}
