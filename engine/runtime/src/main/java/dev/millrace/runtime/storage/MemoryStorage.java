package dev.millrace.runtime.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Storage that ends with the process, for jobs that were given no state folder. A large file lies
 * on the local disk, but without a name, so that it is gone however the process ends.
 */
public final class MemoryStorage implements Storage {
  private static final int LARGEST_IN_MEMORY = 1 << 18;

  private final ConcurrentSkipListMap<String, File> files = new ConcurrentSkipListMap<>();
  private final Path folder;

  public MemoryStorage() {
    this(Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** The folder's disk takes the large files. */
  public MemoryStorage(Path folder) {
    this.folder = folder;
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    File file = new File();
    boolean created = false;
    try {
      OutputStream out = new BufferedOutputStream(file.appender());
      content.writeTo(out);
      out.flush();
      created = files.putIfAbsent(path, file) == null;
      return created;
    } finally {
      if (!created) {
        file.release();
      }
    }
  }

  @Override
  public byte[] read(String path) throws IOException {
    try (InputStream in = open(path, 0)) {
      return in.readAllBytes();
    }
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    File file = files.get(path);
    if (file == null || !file.retain()) {
      throw new NoSuchFileException(path);
    }
    return new Reader(file, offset);
  }

  @Override
  public List<String> list(String folder) {
    String prefix = folder + "/";
    return files.tailMap(prefix).keySet().stream()
        .takeWhile(path -> path.startsWith(prefix))
        .map(path -> path.substring(prefix.length()))
        .toList();
  }

  @Override
  public void delete(String path) throws IOException {
    File file = files.remove(path);
    if (file != null) {
      file.release();
    }
  }

  @Override
  public String describe(String path) {
    return "memory:" + path;
  }

  /** Stays readable until it is deleted and its last reader is closed. */
  private final class File {
    private byte[] small = {};
    private long size;
    private int users = 1;

    /** Not a channel, which an interrupt of one reader would close for all. */
    private @Nullable RandomAccessFile large;

    OutputStream appender() {
      return new OutputStream() {
        @Override
        public void write(int value) throws IOException {
          write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] source, int offset, int length) throws IOException {
          append(source, offset, length);
        }
      };
    }

    synchronized void append(byte[] source, int offset, int length) throws IOException {
      if (size + length <= LARGEST_IN_MEMORY) {
        small = Arrays.copyOf(small, (int) size + length);
        System.arraycopy(source, offset, small, (int) size, length);
      } else {
        try {
          onDisk().write(source, offset, length);
        } catch (IOException e) {
          throw new IOException(
              "cannot keep a file on the local disk in %s (%s). Make room there, or give a state folder."
                  .formatted(folder, e),
              e);
        }
      }
      size += length;
    }

    synchronized int read(long position, byte[] into, int offset, int length) throws IOException {
      if (position >= size) {
        return length == 0 ? 0 : -1;
      }
      int count = (int) Math.min(length, size - position);
      if (large == null) {
        System.arraycopy(small, (int) position, into, offset, count);
      } else {
        large.seek(position);
        large.readFully(into, offset, count);
      }
      return count;
    }

    synchronized boolean retain() {
      return users > 0 && ++users > 0;
    }

    synchronized void release() throws IOException {
      if (--users == 0 && large != null) {
        large.close();
      }
    }

    private RandomAccessFile onDisk() throws IOException {
      if (large == null) {
        Path path = Files.createTempFile(Files.createDirectories(folder), "millrace-stored-", "");
        try {
          large = new RandomAccessFile(path.toFile(), "rw");
        } finally {
          Files.delete(path);
        }
        large.write(small);
        small = new byte[0];
      }
      return large;
    }
  }

  private static final class Reader extends InputStream {
    private final File file;
    private long position;
    private boolean closed;

    Reader(File file, long position) {
      this.file = file;
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = file.read(position, into, offset, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public synchronized void close() throws IOException {
      if (!closed) {
        closed = true;
        file.release();
      }
    }
  }
}
