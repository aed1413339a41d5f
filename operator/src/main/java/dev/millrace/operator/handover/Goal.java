package dev.millrace.operator.handover;

import dev.millrace.operator.resource.HandoverSpec;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the spec asks for, as far as the handover cares.
 *
 * @param resource the UID of the StreamingJob
 * @param revision stands for everything that shapes the pods and the program
 * @param parallelism 0 when suspended, and already capped by the number of key groups
 */
public record Goal(
    String resource,
    long generation,
    String revision,
    Location location,
    int parallelism,
    int slotsPerPod,
    String selector,
    boolean deleted,
    Wishes wishes) {

  /** The revision of a pod with the default image and no program, which can release storage. */
  public static final String BARE = "release";

  private static final String CHORES = "chores-";

  /**
   * The parts of the spec that make no new revision.
   *
   * @param defaultStorage whether the spec leaves the location to the operator
   */
  public record Wishes(
      HandoverSpec handover,
      @Nullable Restore restore,
      @Nullable String takeOverNonce,
      @Nullable Schedule schedule,
      int retainedSavepoints,
      boolean defaultStorage) {}

  /**
   * The value of restoreFrom.
   *
   * @param key differs for each distinct value
   * @param uri null to start empty
   * @param revision whose worker copies the snapshot: the goal's, unless it cannot reach that
   * @param unresolved why the Savepoint that it names cannot be used, if so
   */
  public record Restore(
      String key, @Nullable String uri, String revision, @Nullable String unresolved) {}

  public int pods() {
    return Group.podsFor(parallelism, slotsPerPod);
  }

  /** The revision of a pod that has the spec's program and only does storage chores. */
  public String choresRevision() {
    return CHORES + revision;
  }

  /** Whether the spec tells how to make the pods of this revision. */
  public boolean canCreate(String name) {
    return name.equals(revision)
        || name.equals(choresRevision())
        || name.equals(BARE)
        || (wishes.restore != null && name.equals(wishes.restore.revision));
  }

  static boolean isForChores(String revision) {
    return revision.equals(BARE) || revision.startsWith(CHORES);
  }

  boolean stopFirst() {
    return wishes.handover.strategy() == HandoverSpec.Strategy.STOP_FIRST;
  }

  Duration timeout() {
    return wishes.handover.timeoutOrDefault();
  }

  List<String> discardState() {
    List<String> ids = wishes.handover.discardState();
    return ids == null ? List.of() : ids;
  }
}
