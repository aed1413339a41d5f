package dev.millrace.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.storage.Durable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A hidden file being written. It is open only while its buffer is being emptied. */
final class StagedFile {
  private final Path published;
  private final Path staged;
  private ByteWriter buffer = new ByteWriter();
  private long written;
  private boolean created;

  StagedFile(Path published) {
    this.published = published;
    this.staged = PartNames.staged(published);
  }

  Path published() {
    return published;
  }

  ByteWriter buffer() {
    return buffer;
  }

  long size() {
    return written + buffer.size();
  }

  void flush() {
    if (buffer.size() > 0) {
      write(false);
    }
  }

  /** Flushes, and gives up the buffer's memory. */
  void release() {
    flush();
    buffer = new ByteWriter();
  }

  void sync() {
    write(true);
  }

  void delete() throws IOException {
    if (created) {
      Files.deleteIfExists(staged);
    }
  }

  private void write(boolean durably) {
    try (FileChannel channel = open()) {
      ByteBuffer bytes = ByteBuffer.wrap(buffer.array(), 0, buffer.size());
      while (bytes.hasRemaining()) {
        written += channel.write(bytes);
      }
      buffer.reset();
      if (durably) {
        channel.force(true);
      }
    } catch (IOException e) {
      throw FileErrors.cannot("write", staged, e);
    }
  }

  private FileChannel open() throws IOException {
    if (created) {
      return FileChannel.open(staged, StandardOpenOption.APPEND);
    }
    Durable.createDirectories(requireNonNull(staged.getParent()));
    FileChannel channel =
        FileChannel.open(staged, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    created = true;
    return channel;
  }
}
