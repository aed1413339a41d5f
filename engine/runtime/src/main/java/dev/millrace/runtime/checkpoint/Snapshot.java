package dev.millrace.runtime.checkpoint;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A snapshot's manifest within a storage.
 *
 * @param newest whether it was asked for as its job's newest, which may be another one by now
 */
public record Snapshot(Storage storage, String path, boolean newest) {
  private static final Pattern MANIFEST_PATH =
      Pattern.compile(
          "(.*/)?(" + SnapshotStore.MANIFESTS + "/(?:checkpoint|savepoint)-\\d[^/]*)/*");

  /** Whether a location is a manifest's, and not a folder's. */
  public static boolean namesManifest(String location) {
    return MANIFEST_PATH.matcher(location).matches()
        || location.endsWith("/" + Savepoints.MANIFEST);
  }

  /**
   * Finds what a user has named: a savepoint's folder, a snapshot's own path, or a state folder for
   * its newest snapshot.
   *
   * @param opener opens a folder by its path or URI
   */
  public static Snapshot at(String location, Function<String, Storage> opener) throws IOException {
    String trimmed = location.replaceFirst("(?<=[^/:])/+$", "");
    Matcher manifest = MANIFEST_PATH.matcher(trimmed);
    if (manifest.matches()) {
      Storage storage = opener.apply(Objects.requireNonNullElse(manifest.group(1), "."));
      String path = manifest.group(2);
      String name = path.substring(SnapshotStore.MANIFESTS.length() + 1);
      if (!storage.list(SnapshotStore.MANIFESTS).contains(name)) {
        throw noSnapshot(storage.describe(path));
      }
      return new Snapshot(storage, path, false);
    }
    Storage storage = opener.apply(trimmed.replaceFirst("/" + Savepoints.MANIFEST + "$", ""));
    if (storage.list("").contains(Savepoints.MANIFEST)) {
      return new Snapshot(storage, Savepoints.MANIFEST, false);
    }
    LogEntry tail = new JobLog(storage, new SecureRandom()).tail();
    new SnapshotStore(storage).requireLog(tail);
    if (tail.number() == 0) {
      throw noSnapshot(storage.describe(""));
    }
    SnapshotInfo newest = tail.state().newestSnapshot();
    if (newest == null) {
      throw new RefusedException(
          storage.describe("") + " holds no snapshot, as its job never completed one.");
    }
    return new Snapshot(storage, newest.path(), true);
  }

  public Manifest read() throws IOException {
    return new SnapshotStore(storage).read(path);
  }

  /** As {@link #read}, but output that is out already does not tie a restore to the old sinks. */
  public Manifest readUnpublished() throws IOException {
    Manifest manifest = read();
    try {
      JobState job = new JobLog(storage, new SecureRandom()).tail().state();
      return job.hasPublished(path) ? manifest.withoutPending() : manifest;
    } catch (DamagedStateException unknown) {
      return manifest;
    }
  }

  /** Whether its job's log can be read, and still names it. */
  public boolean isRetained() throws IOException {
    try {
      return new JobLog(storage, new SecureRandom())
          .tail().state().snapshots().stream().anyMatch(retained -> retained.path().equals(path));
    } catch (DamagedStateException unknown) {
      return false;
    }
  }

  public String describe() {
    return storage.describe(path.equals(Savepoints.MANIFEST) ? "" : path);
  }

  private static RefusedException noSnapshot(String place) {
    return new RefusedException(
        place
            + " holds no job's state. Give a state folder, a savepoint's folder, or a path that"
            + " `millrace state` lists.");
  }
}
