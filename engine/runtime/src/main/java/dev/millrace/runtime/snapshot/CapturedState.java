package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.store.FrozenState;
import dev.millrace.runtime.store.FrozenTable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;

/** An operator's state at a barrier. Any one thread writes it once, or else closes it. */
public final class CapturedState implements AutoCloseable {
  private final FrozenState frozen;
  private final int maxParallelism;

  CapturedState(FrozenState frozen, int maxParallelism) {
    this.frozen = frozen;
    this.maxParallelism = maxParallelism;
  }

  /** Whether there are no entries, so that no file is needed. */
  public boolean isEmpty() {
    return frozen.tables().isEmpty();
  }

  /** Writes a new file, and closes this. */
  public StateFile write(Storage storage, String path) throws IOException {
    try (frozen) {
      List<FrozenTable> tables = frozen.tables();
      StateFile[] written = new StateFile[1];
      if (!storage.createIfAbsent(
          path, out -> written[0] = new StateFileWriter(out).write(path, tables, maxParallelism))) {
        throw new FileAlreadyExistsException(storage.describe(path));
      }
      return written[0];
    }
  }

  /** Lets the operator change its pages without copying them. */
  @Override
  public void close() {
    frozen.close();
  }
}
