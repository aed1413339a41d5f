package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The self-contained savepoints in a job's storage. Each is a folder with a manifest and all the
 * files that it names, so it can be copied elsewhere. The log does not know of them.
 */
public final class Savepoints {
  /** Written last, so a savepoint is whole if it has one. */
  public static final String MANIFEST = "manifest";

  private static final String FOLDER = "savepoints";

  /** An empty file for each savepoint that was begun, as a bucket has no folders to list. */
  private static final String KEPT = "savepoint-names/kept";

  private static final String SCHEDULED = "savepoint-names/scheduled";

  private final Storage storage;

  public Savepoints(Storage storage) {
    this.storage = storage;
  }

  public static String path(String name) {
    return FOLDER + "/" + name;
  }

  public Snapshot get(String name) {
    return new Snapshot(folder(name), MANIFEST, false);
  }

  public boolean has(String name) throws IOException {
    return folder(name).list("").contains(MANIFEST);
  }

  /** The names of those that are whole. */
  public List<String> names() throws IOException {
    Set<String> begun = new TreeSet<>(storage.list(KEPT));
    begun.addAll(storage.list(SCHEDULED));
    List<String> whole = new ArrayList<>();
    for (String name : begun) {
      if (has(name)) {
        whole.add(name);
      }
    }
    return whole;
  }

  /** Writes one from a snapshot of this storage whose output has been published. */
  public void write(SavepointRequest request, SnapshotInfo snapshot) throws IOException {
    String name = request.name();
    storage.createIfAbsent((request.retain() > 0 ? SCHEDULED : KEPT) + "/" + name, out -> {});
    SnapshotStore origin = new SnapshotStore(storage);
    SnapshotStore target = new SnapshotStore(folder(name));
    // Under any lower claim, the running one would collect the copy while it is being written.
    long claim = SnapshotStore.claimOf(snapshot.path());
    Manifest copy =
        target.copyFiles(
            origin, origin.read(snapshot.path()).withoutPending(), snapshot.id(), claim);
    // If another worker was faster, its manifest stands, and this copy goes with the leftovers.
    target.create(MANIFEST, copy);
    Set<String> needed =
        target.read(MANIFEST).states().stream()
            .flatMap(state -> state.allFiles().stream())
            .map(StateFile::path)
            .collect(Collectors.toSet());
    deleteStateFiles(name, needed);
  }

  /** Deletes the scheduled ones that come before the last so many whole ones. */
  public void retainScheduled(int count) throws IOException {
    List<String> names = storage.list(SCHEDULED);
    int kept = 0;
    for (int i = names.size() - 1; i >= 0; i--) {
      String name = names.get(i);
      if (kept < count) {
        kept += has(name) ? 1 : 0;
      } else {
        folder(name).delete(MANIFEST);
        deleteStateFiles(name, Set.of());
        folder(name).delete(SnapshotStore.STATE);
        folder(name).delete("");
        storage.delete(SCHEDULED + "/" + name);
      }
    }
  }

  private void deleteStateFiles(String name, Set<String> except) throws IOException {
    for (String file : folder(name).list(SnapshotStore.STATE)) {
      if (!except.contains(SnapshotStore.STATE + "/" + file)) {
        folder(name).delete(SnapshotStore.STATE + "/" + file);
      }
    }
  }

  private Storage folder(String name) {
    return new Subfolder(storage, path(name));
  }
}
