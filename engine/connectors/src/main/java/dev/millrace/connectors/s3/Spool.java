package dev.millrace.connectors.s3;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.connectors.store.StoreException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Keeps the unsent bytes of many uploads in blocks of one temporary file. A part has at least 5
 * MiB, which is too much memory for each partition. The file has no name, so it never outlives us.
 */
final class Spool implements Closeable {
  private static final int BLOCK_BYTES = 128 << 10;

  private final FileChannel file;
  private final BitSet taken = new BitSet();

  Spool() throws IOException {
    try {
      file =
          FileChannel.open(Files.createTempFile("millrace-s3", ""), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private synchronized int takeBlock() {
    int block = taken.nextClearBit(0);
    taken.set(block);
    return block;
  }

  private synchronized void giveBack(List<Integer> blocks) {
    blocks.forEach(taken::clear);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static StoreException unusable(IOException cause) {
    return new StoreException(
        "Cannot buffer output for S3 in %s (%s). Make room there, or set java.io.tmpdir."
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }

  /** The bytes of one part. */
  final class Part {
    private final List<Integer> blocks = new ArrayList<>();
    private long size;

    long size() {
      return size;
    }

    void append(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        if (size == (long) blocks.size() * BLOCK_BYTES) {
          blocks.add(takeBlock());
        }
        try {
          int count = file.write(slice(bytes, offset + done, length - done, size), place(size));
          size += count;
          done += count;
        } catch (IOException e) {
          throw unusable(e);
        }
      }
    }

    Body body() {
      return new Body(Content::new, size);
    }

    void clear() {
      giveBack(blocks);
      blocks.clear();
      size = 0;
    }

    private long place(long position) {
      return (long) blocks.get((int) (position / BLOCK_BYTES)) * BLOCK_BYTES
          + position % BLOCK_BYTES;
    }

    private ByteBuffer slice(byte[] bytes, int offset, long length, long position) {
      return ByteBuffer.wrap(
          bytes, offset, (int) Math.min(length, BLOCK_BYTES - position % BLOCK_BYTES));
    }

    /** The SDK reads a few kilobytes at a time, which would each cost a system call. */
    private final class Content extends InputStream {
      private final ByteBuffer block =
          ByteBuffer.allocate((int) Math.min(size, BLOCK_BYTES)).limit(0);
      private long position;

      @Override
      public int read() throws IOException {
        return hasMore() ? block.get() & 0xFF : -1;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (!hasMore()) {
          return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(into, offset, count);
        return count;
      }

      private boolean hasMore() throws IOException {
        if (!block.hasRemaining() && position < size) {
          int count =
              file.read(slice(block.array(), 0, size - position, position), place(position));
          if (count < 0) {
            throw new EOFException();
          }
          block.position(0).limit(count);
          position += count;
        }
        return block.hasRemaining();
      }
    }
  }
}
