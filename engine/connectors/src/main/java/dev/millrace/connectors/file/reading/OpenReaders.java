package dev.millrace.connectors.file.reading;

import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of one subtask's readers. With event time many are open at once, and each may
 * hold a page of every column. Those that have waited longest are closed until their next turn.
 */
public final class OpenReaders {
  private static final long MEMORY_BYTES = 48 << 20;

  private final Function<Split, FileSplitReader> opener;

  /** From the one that was polled longest ago. */
  private final Set<Reader> open = new LinkedHashSet<>();

  private long usedBytes;

  public OpenReaders(Function<Split, FileSplitReader> opener) {
    this.opener = opener;
  }

  public SplitReader open(Split split) {
    return new Reader(split);
  }

  private final class Reader implements SplitReader {
    private Split split;
    private @Nullable FileSplitReader reader;
    private long bytes;
    private long backlog;

    Reader(Split split) {
      this.split = split;
      this.reader = opener.apply(split);
    }

    @Override
    public @Nullable Batch poll() throws IOException {
      FileSplitReader active = reader == null ? opener.apply(split) : reader;
      reader = active;
      Batch batch = active.poll();
      forget();
      bytes = active.isFinished() ? 0 : active.memoryBytes();
      if (bytes > 0) {
        usedBytes += bytes;
        while (usedBytes > MEMORY_BYTES && !open.isEmpty()) {
          open.iterator().next().suspend();
        }
        open.add(this);
      }
      return batch;
    }

    private void suspend() throws IOException {
      backlog = backlog();
      split = new Split(split.id(), position());
      close();
    }

    private void forget() {
      open.remove(this);
      usedBytes -= bytes;
      bytes = 0;
    }

    @Override
    public boolean isFinished() {
      return reader != null && reader.isFinished();
    }

    @Override
    public byte[] position() {
      return reader == null ? split.position() : reader.position();
    }

    @Override
    public long backlog() {
      return reader == null ? backlog : reader.backlog();
    }

    @Override
    public void close() throws IOException {
      FileSplitReader active = reader;
      reader = null;
      forget();
      if (active != null) {
        active.close();
      }
    }
  }
}
