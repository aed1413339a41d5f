package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An operator's state at a barrier. Any one thread writes it once, or else closes it. If it is not
 * written, or that fails, the next one has its changes too.
 */
public final class CapturedState implements AutoCloseable {
  private final Layers owner;
  private final LocalState local;
  private final boolean quiet;
  private List<Layer> layers = List.of();
  private boolean held;
  private boolean closed;

  CapturedState(Layers owner, LocalState local, boolean quiet) {
    this.owner = owner;
    this.local = local;
    this.quiet = quiet;
  }

  /**
   * Adds to the storage what it lacks, under names that begin with the prefix, and closes this.
   *
   * @return all files of the state, oldest first
   */
  public List<StateFile> write(Storage storage, String prefix) throws IOException {
    try {
      if (!isHeld()) {
        owner.writePending();
      }
      List<Layer> all = layers();
      StateFile[] files = new StateFile[all.size()];
      Background.forEach(
          IntStream.range(0, files.length).boxed().toList(),
          i -> {
            Layer layer = all.get(i);
            StateFile stored = layer.part().store(storage, prefix + "-" + i, local);
            files[i] = stored.with(layer.part().range, layer.floors());
          });
      return Arrays.asList(files);
    } finally {
      close();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      layers.forEach(Layer::release);
    }
    owner.close();
  }

  boolean isQuiet() {
    return quiet;
  }

  /** Takes over the files as they were once its changes had been added. */
  synchronized void hold(List<Layer> retained) {
    held = true;
    layers = retained;
    if (closed) {
      retained.forEach(Layer::release);
    }
  }

  private synchronized boolean isHeld() {
    return held;
  }

  private synchronized List<Layer> layers() {
    if (closed) {
      throw new IllegalStateException("The snapshot was closed");
    }
    return layers;
  }
}
