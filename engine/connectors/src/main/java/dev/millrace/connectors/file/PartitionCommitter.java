package dev.millrace.connectors.file;

import dev.millrace.connectors.store.FileStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes success files, in the coordinator. A partition that has to wait gets its success file at
 * once, as a held file, so that any later claim knows of it without state of its own.
 */
final class PartitionCommitter {
  private final FileStore store;
  private final String root;
  private final CommitTrigger trigger;

  /** The folders that wait, each with the time since when; null until they have been listed. */
  private @Nullable Map<String, Long> waiting;

  PartitionCommitter(FileStore store, String root, CommitTrigger trigger) {
    this.store = store;
    this.root = root;
    this.trigger = trigger;
  }

  /** Another process may have had the job in between. */
  synchronized void forget() {
    waiting = null;
  }

  /** Takes the pieces of all subtasks for one snapshot, once their files can be seen. */
  synchronized void commit(List<FilePiece> pieces) throws IOException {
    Map<String, Long> held = waiting == null ? list() : waiting;
    waiting = null;
    long watermark = pieces.stream().mapToLong(FilePiece::watermark).min().orElseThrow();
    long now = pieces.stream().mapToLong(FilePiece::time).max().orElseThrow();
    Set<String> unfinished = new HashSet<>();
    Set<String> folders = new TreeSet<>(held.keySet());
    for (FilePiece piece : pieces) {
      unfinished.addAll(piece.unfinishedFolders());
      folders.addAll(piece.folders());
    }
    for (String folder : folders) {
      String success = FileStore.resolve(FileStore.resolve(root, folder), trigger.successFile);
      if (!unfinished.contains(folder)
          && trigger.isDue(folder, held.getOrDefault(folder, now), watermark, now)) {
        store.touch(success);
        if (held.remove(folder) != null) {
          store.delete(List.of(store.held(root, success)));
        }
      } else if (held.putIfAbsent(folder, now) == null) {
        store.touch(store.held(root, success));
      }
    }
    waiting = held;
  }

  private Map<String, Long> list() throws IOException {
    Map<String, Long> folders = new HashMap<>();
    int from = FileStore.resolve(root, "_").length() - 1;
    store
        .listHeld(root)
        .forEach(
            (path, time) -> {
              int to = path.lastIndexOf('/');
              if (to > from && FileStore.name(path).equals(trigger.successFile)) {
                folders.put(path.substring(from, to), time);
              }
            });
    return folders;
  }
}
