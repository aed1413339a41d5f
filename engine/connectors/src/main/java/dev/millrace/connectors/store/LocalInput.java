package dev.millrace.connectors.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file on a disk, which stays readable if it is moved or deleted meanwhile. */
final class LocalInput implements FileStore.Input {
  /** The JDK reads through a direct buffer of the size asked for, and keeps that. */
  private static final int MOST_AT_ONCE = 256 << 10;

  private final Path file;
  private final FileChannel channel;

  LocalInput(Path file) throws IOException {
    this.file = file;
    this.channel = FileChannel.open(file);
  }

  @Override
  public String name() {
    return file.toString();
  }

  @Override
  public long size() throws IOException {
    return channel.size();
  }

  @Override
  public InputStream open(long from, long to) {
    return new InputStream() {
      private long position = from;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && position >= to) {
          return -1;
        }
        int most = (int) Math.min(Math.min(length, MOST_AT_ONCE), Math.max(0, to - position));
        int count = channel.read(ByteBuffer.wrap(into, offset, most), position);
        position += Math.max(0, count);
        return count;
      }
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
