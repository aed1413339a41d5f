package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Documents;
import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Names, writes, reads and deletes the snapshots in a job's storage. */
public final class SnapshotStore {
  public static final String MANIFESTS = "snapshots";

  private static final String STATE = "state";
  private static final String KIND = "manifest";
  private static final int VERSION = 1;

  /** Every file of a snapshot has the snapshot's id and its claim in its name. */
  private static final Pattern TAG = Pattern.compile("\\d{1,18}-claim(\\d{1,18})");

  private final Storage storage;

  public SnapshotStore(Storage storage) {
    this.storage = storage;
  }

  public static String statePath(long snapshot, long claim, int node, int subtask) {
    return STATE + "/" + tag(snapshot, claim) + "-node" + node + "-subtask" + subtask;
  }

  public SnapshotInfo write(long id, long claim, boolean savepoint, Manifest manifest)
      throws IOException {
    String path = MANIFESTS + (savepoint ? "/savepoint-" : "/checkpoint-") + tag(id, claim);
    if (!Documents.create(storage, path, KIND, VERSION, manifest)) {
      throw new IOException(storage.describe(path) + " exists already");
    }
    return new SnapshotInfo(id, savepoint, path, System.currentTimeMillis());
  }

  public Manifest read(String path) throws IOException {
    try {
      return Documents.read(storage, path, KIND, VERSION, Manifest.class);
    } catch (NoSuchFileException missing) {
      throw Documents.damaged(storage.describe(path), "the file is missing");
    }
  }

  /** Reads every file of a snapshot, and throws if one is damaged. */
  public void verify(Manifest manifest) throws IOException {
    for (StoredState state : manifest.states()) {
      for (StateFile file : state.allFiles()) {
        StateFiles.verify(storage, file);
      }
    }
  }

  /** Refuses to take storage for new when it has lost its log but still holds snapshots. */
  public void requireLog(LogEntry tail) throws IOException {
    if (tail.number() == 0
        && !(storage.list(MANIFESTS).isEmpty() && storage.list(STATE).isEmpty())) {
      throw new DamagedStateException(
          "The job log "
              + storage.describe("log")
              + " is missing, but snapshots lie beside it. Put the log back, or start from one of"
              + " them with `millrace run --from` and a new state folder.");
    }
  }

  /** Copies a verified snapshot from any storage into this one. */
  public SnapshotInfo copy(SnapshotStore origin, Manifest manifest, long id, long claim)
      throws IOException {
    if (!manifest.pending().isEmpty()) {
      OutputFiles.copy(origin.storage, storage);
    }
    List<StoredState> states = new ArrayList<>();
    for (StoredState state : manifest.states()) {
      List<StateFile> files = new ArrayList<>();
      for (StateFile file : state.allFiles()) {
        String path = statePath(id, claim, states.size(), files.size());
        try (InputStream in = origin.storage.open(file.path(), 0)) {
          if (!storage.createIfAbsent(path, in::transferTo)) {
            throw new IOException(storage.describe(path) + " exists already");
          }
        }
        files.add(file.withPath(path));
      }
      states.add(state.withFiles(files));
    }
    return write(
        id,
        claim,
        true,
        new Manifest(
            manifest.lineage(),
            manifest.parallelism(),
            manifest.maxParallelism(),
            manifest.finished(),
            states,
            manifest.pending()));
  }

  /**
   * Deletes the files that no retained snapshot needs. A later claim's files are left alone, since
   * the caller may have been replaced without knowing it.
   */
  public void collect(List<SnapshotInfo> retained, long claim) throws IOException {
    Set<String> needed =
        retained.stream()
            .flatMap(snapshot -> TAG.matcher(snapshot.path()).results())
            .map(tag -> tag.group())
            .collect(Collectors.toSet());
    for (String folder : List.of(MANIFESTS, STATE, FileStorage.SCRATCH)) {
      for (String name : storage.list(folder)) {
        Matcher tag = TAG.matcher(name);
        if (tag.find() && Long.parseLong(tag.group(1)) <= claim && !needed.contains(tag.group())) {
          storage.delete(folder + "/" + name);
        }
      }
    }
  }

  private static String tag(long snapshot, long claim) {
    return snapshot + "-claim" + claim;
  }
}
