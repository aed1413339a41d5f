package dev.millrace.runtime.exchange;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.metrics.TaskClock;
import java.util.ArrayDeque;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** The room that a channel's receiver has left. This is back-pressure. */
public final class Credit {
  private static final int MOST_RECORDS = 6 * Batch.TARGET_SIZE;

  /** A small batch can keep a whole read buffer alive, so their number is bounded too. */
  private static final int MOST_BATCHES = 24;

  /** A batch that the receiver has not taken, and how many records were queued with it. */
  private record Sent(int records, int queued, long at) {}

  private final Allowance allowance = new Allowance(MOST_RECORDS);
  private final ArrayDeque<Sent> underWay = new ArrayDeque<>();
  private int queued;

  /** Hands the batch to the channel as room comes free, in slices if the receiver is slow. */
  public void send(Batch batch, Consumer<Batch> channel) {
    int size = batch.size();
    for (int from = 0; from < size; ) {
      int count = spend(size - from, batch.mostQueued());
      channel.accept(batch.slice(from, from + count));
      from += count;
    }
  }

  /** The receiver has taken the oldest batch. */
  public synchronized void refund() {
    Sent taken = underWay.remove();
    queued -= taken.records;
    allowance.observe(taken.queued, System.nanoTime() - taken.at);
    notifyAll();
  }

  private synchronized int spend(int wanted, int mostQueued) {
    try {
      while (queued >= Math.min(mostQueued, allowance.records())
          || underWay.size() == MOST_BATCHES) {
        TaskClock.awaitRoom(this::wait);
      }
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    int count = Math.min(wanted, Math.max(1, allowance.records() / 2));
    queued += count;
    underWay.add(new Sent(count, queued, System.nanoTime()));
    return count;
  }
}
