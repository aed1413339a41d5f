package dev.millrace.connectors.file.reading;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;

/** Unpacks zstd. The library's own stream takes a last frame that is cut short for a clean end. */
final class ZstdFrames extends InputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  private final ReadableByteChannel source;
  private final ZstdDecompressCtx context = new ZstdDecompressCtx();
  private final ByteBuffer packed = ByteBuffer.allocateDirect(BUFFER_BYTES).limit(0);
  private final ByteBuffer unpacked = ByteBuffer.allocateDirect(BUFFER_BYTES).limit(0);
  private boolean betweenFrames = true;

  ZstdFrames(InputStream source) {
    this.source = Channels.newChannel(source);
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? unpacked.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, unpacked.remaining());
    unpacked.get(into, offset, count);
    return count;
  }

  private boolean hasMore() throws IOException {
    while (!unpacked.hasRemaining()) {
      boolean ended = false;
      if (!packed.hasRemaining()) {
        ended = source.read(packed.clear()) < 0;
        packed.flip();
      }
      if (ended && betweenFrames) {
        return false;
      }
      try {
        betweenFrames = context.decompressDirectByteBufferStream(unpacked.clear(), packed);
      } catch (ZstdException e) {
        throw new IOException("it is not valid zstd (" + e.getMessage() + ")", e);
      }
      if (!unpacked.flip().hasRemaining() && ended && !betweenFrames) {
        throw new EOFException();
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    try (context) {
      source.close();
    }
  }
}
