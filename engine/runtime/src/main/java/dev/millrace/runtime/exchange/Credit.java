package dev.millrace.runtime.exchange;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.metrics.TaskClock;
import java.util.ArrayDeque;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The room that a channel's receiver has left. This is back-pressure. */
public final class Credit {
  private static final int MOST_RECORDS = 6 * Batch.TARGET_SIZE;

  /** A small batch can keep a whole read buffer alive, so their number is bounded too. */
  private static final int MOST_BATCHES = 24;

  /** Over the network, refunds take milliseconds. All senders to one input share this room. */
  private static final int REMOTE_BYTES = 2 << 20;

  private static final int LEAST_REMOTE_BYTES = 1 << 17;
  private static final int MOST_REMOTE_RECORDS = 32 * Batch.TARGET_SIZE;
  private static final int MOST_FRAMES = 256;

  /** A batch that the receiver has not taken, and how many records were queued with it. */
  private record Sent(int records, int bytes, int queued, long at) {}

  private final Allowance allowance;
  private final int mostBatches;
  private final long mostBytes;
  private final ArrayDeque<Sent> underWay = new ArrayDeque<>();
  private int queued;
  private long queuedBytes;

  /** How many batches may still be under way when a waiting sender is woken. */
  private int wakeAt;

  private Credit(int mostRecords, int mostBatches, long mostBytes) {
    this.allowance = new Allowance(MOST_RECORDS / 8, mostRecords);
    this.mostBatches = mostBatches;
    this.mostBytes = mostBytes;
  }

  static Credit local() {
    return new Credit(MOST_RECORDS, MOST_BATCHES, Long.MAX_VALUE);
  }

  public static Credit remote(int senders) {
    return new Credit(
        MOST_REMOTE_RECORDS, MOST_FRAMES, Math.max(LEAST_REMOTE_BYTES, REMOTE_BYTES / senders));
  }

  /** Hands the batch to the channel as room comes free, in slices if the receiver is slow. */
  void send(Batch batch, Consumer<Batch> channel) {
    send(batch, batch.mostQueued(), slice -> slice, slice -> 0, channel);
  }

  /** Likewise, with each slice as a frame. */
  public void send(Batch batch, Function<Batch, byte[]> encoder, Consumer<byte[]> channel) {
    send(batch, Integer.MAX_VALUE, encoder, frame -> frame.length, channel);
  }

  private <T> void send(
      Batch batch,
      int mostQueued,
      Function<Batch, T> form,
      ToIntFunction<T> bytes,
      Consumer<T> channel) {
    int size = batch.size();
    for (int from = 0; from < size; ) {
      int count = Math.min(size - from, awaitRoom(mostQueued));
      T item = form.apply(batch.slice(from, from + count));
      spend(count, bytes.applyAsInt(item));
      channel.accept(item);
      from += count;
    }
  }

  /** The receiver has taken the oldest batch. */
  public synchronized void refund() {
    Sent taken = underWay.remove();
    queued -= taken.records;
    queuedBytes -= taken.bytes;
    allowance.observe(taken.queued, System.nanoTime() - taken.at);
    // A sender that is woken for each batch spends more on the switches than on the batch.
    if (underWay.size() <= wakeAt) {
      notifyAll();
    }
  }

  /** Returns how many records may go. */
  private synchronized int awaitRoom(int mostQueued) {
    try {
      while (queued >= Math.min(mostQueued, allowance.records())
          || underWay.size() == mostBatches
          || queuedBytes >= mostBytes) {
        wakeAt = underWay.size() / 2;
        TaskClock.awaitRoom(this::wait);
      }
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    return Math.max(1, allowance.records() / 2);
  }

  private synchronized void spend(int records, int bytes) {
    queued += records;
    queuedBytes += bytes;
    underWay.add(new Sent(records, bytes, queued, System.nanoTime()));
  }
}
