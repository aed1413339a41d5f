package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Deletes, for one claim, the files that no retained snapshot needs. A later claim's files are left
 * alone, since this one may have been replaced without knowing it.
 */
public final class Collector {
  /** A replaced worker may go on writing for a while, so its files are looked for again. */
  private static final int ROUNDS_BETWEEN_SWEEPS = 50;

  private final Storage storage;
  private final long claim;

  /** The files of each snapshot that was retained last time, its manifest among them. */
  private Map<String, Set<String>> files = Map.of();

  private long rounds;

  public Collector(Storage storage, long claim) {
    this.storage = storage;
    this.claim = claim;
  }

  /** Only for snapshots that an entry of this claim is known to retain. */
  public void keepOnly(Collection<SnapshotInfo> retained) throws IOException {
    Map<String, Set<String>> next = new HashMap<>();
    for (SnapshotInfo snapshot : retained) {
      Set<String> known = files.get(snapshot.path());
      next.put(snapshot.path(), known != null ? known : filesOf(snapshot));
    }
    Set<String> needed = union(next);
    // This claim's other files may still be on their way into a snapshot.
    Set<String> unneeded = union(files);
    if (rounds++ % ROUNDS_BETWEEN_SWEEPS == 0) {
      new SnapshotStore(storage)
          .claimsOfFiles()
          .forEach(
              (path, writer) -> {
                if (writer < claim) {
                  unneeded.add(path);
                }
              });
    }
    unneeded.removeAll(needed);
    for (String path : unneeded) {
      storage.delete(path);
    }
    files = next;
  }

  private Set<String> filesOf(SnapshotInfo snapshot) throws IOException {
    Set<String> paths = new HashSet<>(Set.of(snapshot.path()));
    try {
      for (StoredState state : new SnapshotStore(storage).read(snapshot.path()).states()) {
        state.allFiles().forEach(file -> paths.add(file.path()));
      }
    } catch (DamagedStateException e) {
      // Someone may put a good copy back, and it could name any file up to its own claim's.
      new SnapshotStore(storage)
          .claimsOfFiles()
          .forEach(
              (path, writer) -> {
                if (writer <= SnapshotStore.claimOf(snapshot.path())) {
                  paths.add(path);
                }
              });
    }
    return paths;
  }

  private static Set<String> union(Map<String, Set<String>> files) {
    return files.values().stream()
        .flatMap(Set::stream)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
