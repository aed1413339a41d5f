package dev.millrace.connectors.file;

import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.store.FileErrors;
import dev.millrace.connectors.store.FileStore;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An output file, and the buffer in front of it.
 *
 * <p>A file that goes on past a checkpoint could not be finished by another process. So the rows of
 * each checkpoint also go into a segment, a held file that the whole one later supersedes.
 */
final class OpenFile extends OutputStream {
  private static final int BUFFER_BYTES = 128 << 10;

  /** Relative to the root. */
  final String folder;

  final List<String> heldSegments = new ArrayList<>();

  private final String path;
  private final FileStore.Draft draft;
  private final @Nullable Supplier<FileStore.Draft> segments;
  private final long openedAt;
  private FileStore.@Nullable Draft segment;
  private FileFormat.@Nullable Writer container;
  private ByteWriter buffer = new ByteWriter();
  private long written;
  private long sizeWhenChecked;
  private long activeAt;

  OpenFile(
      String folder,
      String path,
      FileStore.Draft draft,
      @Nullable Supplier<FileStore.Draft> segments,
      long now) {
    this.folder = folder;
    this.path = path;
    this.draft = draft;
    this.segments = segments;
    this.openedAt = now;
    this.activeAt = now;
  }

  FileStore.Draft draft() {
    return draft;
  }

  /** Records may be added here directly, if {@link #flushIfFull} follows each. */
  ByteWriter buffer() {
    return buffer;
  }

  long size() {
    return written + buffer.size() + (container == null ? 0 : container.bufferedBytes());
  }

  long memoryBytes() {
    return buffer.array().length + (container == null ? 0 : container.bufferedBytes());
  }

  boolean hasExpired(Rolling rolling, long now) {
    if (size() != sizeWhenChecked) {
      sizeWhenChecked = size();
      activeAt = now;
    }
    return now - openedAt >= rolling.maxAgeMillis() || now - activeAt >= rolling.maxIdleMillis();
  }

  void write(RowBatch rows, FileFormat.Writing format) {
    try {
      if (container == null) {
        container = format.open(this);
      }
      container.write(rows);
    } catch (IOException e) {
      throw FileErrors.cannot("write", path, e);
    }
  }

  @Override
  public void write(int value) {
    buffer.writeByte(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (length >= BUFFER_BYTES) {
      emptyBuffer();
      append(bytes, offset, length);
    } else {
      buffer.write(bytes, offset, length);
      flushIfFull();
    }
  }

  void flushIfFull() {
    if (buffer.size() >= BUFFER_BYTES) {
      emptyBuffer();
    }
  }

  /** Writes what it holds, and gives up the memory. */
  void release() {
    try {
      if (container != null) {
        container.flush();
      }
    } catch (IOException e) {
      throw FileErrors.cannot("write", path, e);
    }
    emptyBuffer();
    buffer = new ByteWriter();
  }

  /** The rows since the last call, if there are any. */
  FileStore.@Nullable Draft takeSegment() {
    release();
    FileStore.Draft taken = segment;
    segment = null;
    return taken;
  }

  /** Completes the draft. */
  void finish() {
    try {
      if (container != null) {
        container.finish();
        container = null;
      }
      draft.append(buffer.array(), 0, buffer.size());
      buffer = new ByteWriter(0);
      discardSegment();
    } catch (IOException e) {
      throw FileErrors.cannot("write", path, e);
    }
  }

  void discard() throws IOException {
    draft.discard();
    discardSegment();
  }

  private void discardSegment() throws IOException {
    if (segment != null) {
      segment.discard();
      segment = null;
    }
  }

  private void emptyBuffer() {
    if (buffer.size() > 0) {
      append(buffer.array(), 0, buffer.size());
      buffer.reset();
    }
  }

  private void append(byte[] bytes, int offset, int length) {
    try {
      draft.append(bytes, offset, length);
      if (segments != null) {
        segment = segment == null ? segments.get() : segment;
        segment.append(bytes, offset, length);
      }
      written += length;
    } catch (IOException e) {
      throw FileErrors.cannot("write", path, e);
    }
  }
}
