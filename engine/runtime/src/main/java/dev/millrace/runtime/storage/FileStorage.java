package dev.millrace.runtime.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Storage in a folder. A file is written under a scratch name and gets its own by a hard link. */
public final class FileStorage implements Storage {
  /** Holds files that are being written, each as {@code NAME.RANDOM}. */
  public static final String SCRATCH = "scratch";

  private final Path root;

  public FileStorage(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    Path target = resolve(path);
    Path folder = Objects.requireNonNull(target.getParent());
    Durable.createDirectories(folder);
    Durable.createDirectories(root.resolve(SCRATCH));
    Path scratch = root.resolve(SCRATCH).resolve(target.getFileName() + "." + UUID.randomUUID());
    try {
      try (FileChannel channel = FileChannel.open(scratch, CREATE_NEW, WRITE)) {
        OutputStream out =
            new BufferedOutputStream(naming(target, Channels.newOutputStream(channel)), 1 << 16);
        content.writeTo(out);
        out.flush();
        try {
          channel.force(true);
        } catch (IOException e) {
          throw unwritable(target, e);
        }
      }
      Files.createLink(target, scratch);
      Durable.syncFolder(folder);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  @Override
  public byte[] read(String path) throws IOException {
    return Files.readAllBytes(resolve(path));
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    return Channels.newInputStream(FileChannel.open(resolve(path)).position(offset));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try (Stream<Path> files = Files.list(resolve(folder))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    } catch (NoSuchFileException absent) {
      return List.of();
    }
  }

  @Override
  public void delete(String path) throws IOException {
    Files.deleteIfExists(resolve(path));
  }

  @Override
  public String describe(String path) {
    return resolve(path).toString();
  }

  /** The system's own error for a failed write, as on a full disk, names no file. */
  private static OutputStream naming(Path file, OutputStream target) {
    return new FilterOutputStream(target) {
      @Override
      public void write(byte[] source, int offset, int length) throws IOException {
        try {
          target.write(source, offset, length);
        } catch (IOException e) {
          throw unwritable(file, e);
        }
      }
    };
  }

  private static IOException unwritable(Path file, IOException cause) {
    return cause instanceof ClosedChannelException
        ? cause
        : new IOException("cannot write " + file + ": " + cause.getMessage(), cause);
  }

  private Path resolve(String path) {
    Path resolved = root.resolve(path).normalize();
    if (!resolved.startsWith(root)) {
      throw new IllegalArgumentException("The path " + path + " leads out of " + root);
    }
    return resolved;
  }
}
