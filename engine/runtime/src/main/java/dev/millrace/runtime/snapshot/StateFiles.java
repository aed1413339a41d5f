package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.store.OperatorState;
import dev.millrace.runtime.store.StoredEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves an operator's state to and from files. A file that is missing, cut short or changed gives a
 * {@link dev.millrace.runtime.storage.DamagedStateException} that names it.
 */
public final class StateFiles {
  private StateFiles() {}

  /** Called on the task's thread, between calls of the operator. */
  public static CapturedState capture(OperatorState state) {
    return new CapturedState(state.freeze(), state.maxParallelism());
  }

  /**
   * Loads a range of key groups before the operator opens. Only that range is read, unless the
   * files were written with another number of key groups.
   *
   * @param files those of all subtasks that the operator had
   */
  public static void restore(
      OperatorState into,
      Storage storage,
      List<StateFile> files,
      KeyGroupRange range,
      @Nullable String restoredSchema)
      throws IOException {
    into.setRestoredSchema(restoredSchema);
    for (StateFile file : files) {
      boolean regrouped = file.maxParallelism() != into.maxParallelism();
      int start = Math.max(file.startKeyGroup(), regrouped ? 0 : range.start());
      int end = Math.min(file.endKeyGroup(), regrouped ? Integer.MAX_VALUE : range.end());
      if (start < end) {
        StateFileReader reader = new StateFileReader(storage, file);
        reader.read(start, end, loaderOf(into, reader, range));
      }
    }
  }

  /** Visits the live entries of one operator's files. The visitor may keep them. */
  public static void forEach(Storage storage, List<StateFile> files, Consumer<LiveEntry> visitor)
      throws IOException {
    for (StateFile file : files) {
      StateFileReader reader = new StateFileReader(storage, file);
      reader.read(
          file.startKeyGroup(),
          file.endKeyGroup(),
          (table, entry) ->
              visitor.accept(
                  new LiveEntry(
                      reader.tables().get(table),
                      KeyGroupRange.keyGroup(entry.key.hash(), file.maxParallelism()),
                      Bytes.of(entry.key.copy().array()),
                      new Bytes(entry.array, entry.subkeyOffset, entry.subkeyLength),
                      new Bytes(entry.array, entry.valueOffset, entry.valueLength),
                      entry.stamp == 0 ? LiveEntry.NO_STAMP : entry.stamp)));
    }
  }

  /** Reads a whole file, and checks every checksum. */
  public static void verify(Storage storage, StateFile file) throws IOException {
    new StateFileReader(storage, file).verify();
  }

  /**
   * A table is made at its first entry, so that a subtask gets no slices that it has no use for.
   */
  private static StateFileReader.Entries loaderOf(
      OperatorState into, StateFileReader reader, KeyGroupRange range) {
    List<@Nullable Consumer<StoredEntry>> loaders =
        new ArrayList<>(Collections.nCopies(reader.tables().size(), null));
    return (table, entry) -> {
      if (range.contains(KeyGroupRange.keyGroup(entry.key.hash(), into.maxParallelism()))) {
        Consumer<StoredEntry> loader = loaders.get(table);
        if (loader == null) {
          loader = into.loader(reader.tables().get(table));
          loaders.set(table, loader);
        }
        loader.accept(entry);
      }
    };
  }
}
