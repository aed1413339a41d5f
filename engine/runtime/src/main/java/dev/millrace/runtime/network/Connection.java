package dev.millrace.runtime.network;

import dev.millrace.api.MillraceException;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** An authenticated connection between two workers, which carries frames in order. */
public final class Connection {
  /** Takes what arrives, on a network thread that it must not block. */
  public interface Handler {
    void onFrame(byte[] frame);

    /** The connection has ended, for any reason; called once. */
    void onClose();
  }

  static final int MAX_FRAME_BYTES = 256 << 20;

  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final int MOST_UNFLUSHED_BYTES = 1 << 17;

  private final Channel channel;
  private final AtomicInteger unflushedBytes = new AtomicInteger();
  private final AtomicBoolean flushIsDue = new AtomicBoolean();
  private volatile long flushedAt = System.nanoTime();

  Connection(Channel channel) {
    this.channel = channel;
  }

  /** Never blocks. The array is not used again by the caller. A failure closes the connection. */
  public void send(byte[] frame) {
    write(frame);
    channel.flush();
  }

  /**
   * Like {@link #send}, but in a busy stream the frame may wait five milliseconds for others.
   * Waking a thread, encrypting and calling the system cost more for each frame than its records
   * do.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The flush cannot fail, and is never cancelled.
  public void sendSoon(byte[] frame) {
    write(frame);
    if (unflushedBytes.addAndGet(frame.length) >= MOST_UNFLUSHED_BYTES) {
      unflushedBytes.set(0);
      channel.flush();
    } else if (flushIsDue.compareAndSet(false, true)) {
      long delay = flushedAt + GATHER_NANOS - System.nanoTime();
      channel.eventLoop().schedule(this::flushGathered, delay, TimeUnit.NANOSECONDS);
    }
  }

  private void flushGathered() {
    flushedAt = System.nanoTime();
    unflushedBytes.set(0);
    flushIsDue.set(false);
    // Behind the writes of those who have counted on this flush, which may still be in the queue.
    channel.eventLoop().execute(channel::flush);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The void promise reports to the pipeline.
  private void write(byte[] frame) {
    if (frame.length > MAX_FRAME_BYTES) {
      throw new MillraceException(
          "A batch of %d MiB cannot be sent to another worker, since the limit is %d MiB. Make the records smaller."
              .formatted(frame.length >> 20, MAX_FRAME_BYTES >> 20));
    }
    channel.write(Unpooled.wrappedBuffer(frame), channel.voidPromise());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The handler hears when it is done.
  public void close() {
    channel.close();
  }
}
