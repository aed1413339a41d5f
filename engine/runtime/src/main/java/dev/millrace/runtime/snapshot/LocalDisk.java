package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.state.StateOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The bounded room for state on the local disk. A file loses its name as soon as it is open, so
 * none outlives the process, however that ends.
 */
final class LocalDisk {
  /** Smaller files stay in memory, so that a small job needs no disk. */
  private static final int SMALL = 1 << 15;

  private static final class Cleaning {
    static final Cleaner CLEANER = Cleaner.create();
    static final ExecutorService CLOSER =
        Executors.newSingleThreadExecutor(Background.THREAD_FACTORY);

    private Cleaning() {}
  }

  private final StateOptions options;
  private final Runnable makeRoom;
  private final AtomicLong used = new AtomicLong();

  /** Of files that have been deleted, and still take their room. */
  private final AtomicLong closing = new AtomicLong();

  private final ReadAhead readAhead = new ReadAhead();
  private volatile long limit;

  LocalDisk(StateOptions options, Runnable makeRoom) {
    this.options = options;
    this.makeRoom = makeRoom;
    this.limit = options.diskBytes();
  }

  long used() {
    return used.get();
  }

  File newFile() {
    return new File();
  }

  private RandomAccessFile open() throws IOException {
    Path folder =
        options.folders().get(ThreadLocalRandom.current().nextInt(options.folders().size()));
    try {
      Files.createDirectories(folder);
      if (limit == 0) {
        limit = folder.toFile().getUsableSpace() / 10 * 9;
      }
      Path path = Files.createTempFile(folder, "millrace-state-", "");
      try {
        return new RandomAccessFile(path.toFile(), "rw");
      } finally {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private void requireRoom(long bytes) throws IOException {
    if (used.get() + bytes > limit) {
      makeRoom.run();
    }
    if (closing.get() > 0 && used.get() + closing.get() + bytes > limit) {
      awaitClosing();
    }
    if (used.get() + bytes > limit) {
      throw new IOException(
          "the state needs more than its %d MiB of local disk in %s. Raise '%s' and the disk behind it, or the parallelism."
              .formatted(limit >> 20, options.folders(), StateOptions.DISK));
    }
  }

  private IOException unusable(IOException cause) {
    return new IOException(
        "cannot keep state on the local disk in %s (%s). Make room there, or set '%s' to another folder."
            .formatted(options.folders(), cause, StateOptions.FOLDERS),
        cause);
  }

  private void awaitClosing() throws IOException {
    try {
      Cleaning.CLOSER.submit(() -> {}).get();
    } catch (InterruptedException e) {
      throw Background.interrupted();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    }
  }

  /** Not a channel, which an interrupt of one task would close for all. */
  private record Handle(RandomAccessFile file, AtomicLong size, AtomicLong used, AtomicLong closing)
      implements Runnable {
    /** Freeing a large file takes the system a tenth of a second, which no task should wait for. */
    @Override
    public void run() {
      closing.addAndGet(size.get());
      used.addAndGet(-size.get());
      Cleaning.CLOSER.execute(this::close);
    }

    private void close() {
      try {
        file.close();
      } catch (IOException e) {
        LoggerFactory.getLogger(LocalDisk.class)
            .warn("Could not close a local state file: {}", e.toString());
      } finally {
        closing.addAndGet(-size.get());
      }
    }
  }

  /** Bytes that are each written once. Safe for several threads. */
  final class File {
    private byte[] small = {};
    private volatile @Nullable Handle handle;
    private Cleaner.@Nullable Cleanable cleanable;

    void write(long position, byte[] source, int offset, int length) throws IOException {
      Handle onDisk = writeSmall(position, source, offset, length);
      if (onDisk != null) {
        requireRoom(length);
        writeTo(onDisk, position, source, offset, length);
      }
    }

    synchronized void read(long position, byte[] into, int length) throws IOException {
      if (handle == null) {
        System.arraycopy(small, (int) position, into, 0, length);
      } else {
        long start = System.nanoTime();
        handle.file.seek(position);
        handle.file.readFully(into, 0, length);
        readAhead.noteRead(length, System.nanoTime() - start);
      }
    }

    ReadAhead readAhead() {
      return readAhead;
    }

    /** Adds nothing for a file that is in memory. */
    void locate(long position, int length, List<ReadAhead.Stretch> into) {
      Handle onDisk = handle;
      if (onDisk != null) {
        into.add(new ReadAhead.Stretch(onDisk.file.getChannel(), position, length));
      }
    }

    OutputStream appender() {
      return new OutputStream() {
        private long position;

        @Override
        public void write(int value) throws IOException {
          write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] source, int offset, int length) throws IOException {
          File.this.write(position, source, offset, length);
          position += length;
        }
      };
    }

    synchronized void delete() {
      if (cleanable != null) {
        cleanable.clean();
      }
    }

    /** Returns where to write instead, if the file is not small. */
    private synchronized @Nullable Handle writeSmall(
        long position, byte[] source, int offset, int length) throws IOException {
      if (handle == null && position + length <= SMALL) {
        small = Arrays.copyOf(small, Math.max(small.length, (int) position + length));
        System.arraycopy(source, offset, small, (int) position, length);
        return null;
      }
      if (handle == null) {
        Handle opened = new Handle(open(), new AtomicLong(), used, closing);
        // A checkpoint that is abandoned with its claim never releases its files.
        cleanable = Cleaning.CLEANER.register(this, opened);
        writeTo(opened, 0, small, 0, small.length);
        handle = opened;
      }
      return Objects.requireNonNull(handle);
    }

    private synchronized void writeTo(
        Handle onDisk, long position, byte[] source, int offset, int length) throws IOException {
      try {
        onDisk.file.seek(position);
        onDisk.file.write(source, offset, length);
      } catch (IOException e) {
        throw unusable(e);
      }
      onDisk.size.addAndGet(length);
      used.addAndGet(length);
    }
  }
}
