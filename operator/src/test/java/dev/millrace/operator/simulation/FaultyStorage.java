package dev.millrace.operator.simulation;

import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** One process's way to the shared storage. Calls fail, lose their reply, or stall. */
final class FaultyStorage implements Storage {
  /** How the storage fences, or fails to. */
  enum Fencing {
    CREATE_IF_ABSENT,
    /** As a store that ignores {@code If-None-Match}. */
    OVERWRITE
  }

  private final Storage shared;
  private final Simulation world;
  private final Fencing fencing;

  FaultyStorage(Storage shared, Simulation world, Fencing fencing) {
    this.shared = shared;
    this.world = world;
    this.fencing = fencing;
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    disturb();
    if (world.storageReadOnly) {
      throw new IOException("The storage is read-only.");
    }
    if (fencing == Fencing.OVERWRITE) {
      shared.delete(path);
    }
    boolean created = shared.createIfAbsent(path, content);
    disturb();
    // A retry after a lost reply finds the file that the first try made.
    return created && !world.fault(0.05);
  }

  @Override
  public byte[] read(String path) throws IOException {
    disturb();
    return shared.read(path);
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    disturb();
    return shared.open(path, offset);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    disturb();
    return shared.list(folder);
  }

  @Override
  public void delete(String path) throws IOException {
    disturb();
    shared.delete(path);
  }

  @Override
  public String describe(String path) {
    return shared.describe(path);
  }

  private void disturb() throws IOException {
    if (world.fault(0.003)) {
      throw new IOException("The storage did not answer.");
    }
    if (world.fault(0.002)) {
      world.stall();
    }
  }
}
