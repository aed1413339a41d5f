package dev.millrace.connectors.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.storage.Durable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A hidden file being written. It is open only while bytes are added. */
final class LocalDraft implements FileStore.Draft {
  /** The JDK copies what it writes into a direct buffer of the same size, and keeps that. */
  private static final int MOST_AT_ONCE = 256 << 10;

  private final String path;
  private final Path file;
  private boolean created;

  LocalDraft(String path, Path file) {
    this.path = path;
    this.file = file;
  }

  @Override
  public void append(byte[] bytes, int offset, int length) throws IOException {
    try (FileChannel channel = open()) {
      for (int done = 0; done < length; ) {
        done +=
            channel.write(
                ByteBuffer.wrap(bytes, offset + done, Math.min(MOST_AT_ONCE, length - done)));
      }
    }
  }

  FileStore.Staged stage() {
    try (FileChannel channel = open()) {
      channel.force(true);
    } catch (IOException e) {
      throw FileErrors.cannot("write", file, e);
    }
    return new FileStore.Staged(path, new byte[0]);
  }

  @Override
  public void discard() throws IOException {
    if (created) {
      Files.deleteIfExists(file);
    }
  }

  private FileChannel open() throws IOException {
    if (created) {
      return FileChannel.open(file, StandardOpenOption.APPEND);
    }
    Durable.createDirectories(requireNonNull(file.getParent()));
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    created = true;
    return channel;
  }
}
