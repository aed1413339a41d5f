package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Documents;
import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names, writes, reads and copies the snapshots in a job's storage. */
public final class SnapshotStore {
  public static final String MANIFESTS = "snapshots";

  static final String STATE = "state";
  private static final String KIND = "manifest";
  private static final int VERSION = 2;

  /** Every file of a snapshot has the snapshot's id and its claim in its name. */
  private static final Pattern TAG = Pattern.compile("\\d{1,18}-claim(\\d{1,18})");

  /** What a process leaves that dies while it writes the log entry with that number. */
  private static final Pattern UNFINISHED_ENTRY = Pattern.compile("(\\d{18})\\.");

  /** Only copies have an attempt's mark in their names. */
  private static final Pattern COPY = Pattern.compile("^" + TAG + "-\\p{XDigit}{8}-");

  private final Storage storage;

  public SnapshotStore(Storage storage) {
    this.storage = storage;
  }

  public static String statePath(long snapshot, long claim, int node, int subtask) {
    return STATE + "/" + tag(snapshot, claim) + "-node" + node + "-subtask" + subtask;
  }

  public SnapshotInfo write(long id, long claim, boolean savepoint, Manifest manifest)
      throws IOException {
    return write(
        (savepoint ? "savepoint-" : "checkpoint-") + tag(id, claim), id, savepoint, manifest);
  }

  /** Writes the manifest that {@link #copyFiles} gave. */
  public SnapshotInfo writeCopy(long id, long claim, Manifest manifest) throws IOException {
    return write("savepoint-" + attempt(id, claim), id, true, manifest);
  }

  private SnapshotInfo write(String name, long id, boolean savepoint, Manifest manifest)
      throws IOException {
    String path = MANIFESTS + "/" + name;
    if (!create(path, manifest)) {
      throw new IOException(storage.describe(path) + " exists already");
    }
    return new SnapshotInfo(id, savepoint, path, System.currentTimeMillis());
  }

  boolean create(String path, Manifest manifest) throws IOException {
    return Documents.create(storage, path, KIND, VERSION, manifest);
  }

  public Manifest read(String path) throws IOException {
    try {
      return Documents.read(storage, path, KIND, VERSION, Manifest.class);
    } catch (NoSuchFileException missing) {
      throw Documents.damaged(storage.describe(path), "the file is missing");
    }
  }

  /** Reads every file of these states, and throws if one is damaged. */
  public void verify(List<StoredState> states) throws IOException {
    for (StoredState state : states) {
      for (StateFile file : state.distinctFiles()) {
        StateFiles.verify(storage, file);
      }
    }
  }

  /**
   * Refuses to take storage for new when it has lost its log but still holds snapshots, or to go on
   * from a log that has lost its end.
   */
  public void requireLog(LogEntry tail) throws IOException {
    if (tail.number() == 0
        && storage.list(STATE).stream().anyMatch(COPY.asPredicate())
        && storage.list(MANIFESTS).isEmpty()
        && !storage.list("").contains(Savepoints.MANIFEST)) {
      throw new DamagedStateException(
          "The savepoint's file "
              + storage.describe(Savepoints.MANIFEST)
              + " is missing. Copy the savepoint's folder whole.");
    }
    if (tail.number() == 0
        && !(storage.list(MANIFESTS).isEmpty() && storage.list(STATE).isEmpty())) {
      throw new DamagedStateException(
          "The job log "
              + storage.describe("log")
              + " is missing, but snapshots lie beside it. Put the log back, or start from one of"
              + " them: with restoreFrom, or with `millrace run --from` and a new state folder.");
    }
    new JobLog(storage, new SecureRandom()).requireWhole(tail);
  }

  /**
   * Copies the live state of a snapshot from any storage into this one, and returns a manifest for
   * the copies. Throws if one is damaged.
   */
  public Manifest copyFiles(SnapshotStore origin, Manifest manifest, long id, long claim)
      throws IOException {
    if (!manifest.pending().isEmpty()) {
      OutputFiles.copy(origin.storage, storage);
    }
    String prefix = STATE + "/" + attempt(id, claim);
    List<StoredState> states = new ArrayList<>();
    List<StateFile> written = new ArrayList<>();
    try {
      for (StoredState state : manifest.states()) {
        String path = prefix + "-node" + states.size();
        int first = written.size();
        for (StateFile file : state.unkeyedFiles()) {
          String name = path + "-unkeyed-" + (written.size() - first);
          written.addAll(StateFiles.rewrite(origin.storage, List.of(file), storage, name));
        }
        List<StateFile> unkeyed = List.copyOf(written.subList(first, written.size()));
        List<StateFile> keyed = StateFiles.rewrite(origin.storage, state.files(), storage, path);
        written.addAll(keyed);
        states.add(state.withFiles(keyed, unkeyed));
      }
    } catch (IOException | RuntimeException e) {
      discard(written, e);
      throw e;
    }
    return new Manifest(
        manifest.lineage(),
        manifest.id(),
        manifest.time(),
        manifest.parallelism(),
        manifest.maxParallelism(),
        manifest.finished(),
        states,
        manifest.pending());
  }

  /** Each try at a copy has new names, so the files of those that fail would pile up. */
  private void discard(List<StateFile> files, Exception failure) {
    try {
      for (StateFile file : files) {
        storage.delete(file.path());
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }

  /** The path of every manifest and state file, whole or not, with the claim that wrote it. */
  public Map<String, Long> claimsOfFiles() throws IOException {
    Map<String, Long> claims = new HashMap<>();
    for (String folder : List.of(MANIFESTS, STATE, FileStorage.SCRATCH)) {
      for (String name : storage.list(folder)) {
        Matcher entry = UNFINISHED_ENTRY.matcher(name);
        if (TAG.matcher(name).find()) {
          claims.put(folder + "/" + name, claimOf(name));
        } else if (entry.lookingAt()) {
          claims.put(folder + "/" + name, Long.valueOf(entry.group(1)));
        }
      }
    }
    return claims;
  }

  static long claimOf(String path) {
    return Long.parseLong(TAG.matcher(path).results().findFirst().orElseThrow().group(1));
  }

  /** A copy that failed half-way may be made again under the same numbers. */
  private static String attempt(long snapshot, long claim) {
    return tag(snapshot, claim) + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
  }

  private static String tag(long snapshot, long claim) {
    return snapshot + "-claim" + claim;
  }
}
