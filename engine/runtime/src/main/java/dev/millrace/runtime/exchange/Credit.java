package dev.millrace.runtime.exchange;

import dev.millrace.runtime.dataflow.Batch;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/** The room that a channel's receiver has left, counted in records. This is back-pressure. */
public final class Credit {
  private static final int WINDOW = 6 * Batch.TARGET_SIZE;

  /** A small batch can keep a whole read buffer alive, so it is never cheap. */
  private static final int MIN_PRICE = Batch.TARGET_SIZE / 4;

  private final Semaphore room = new Semaphore(WINDOW);

  public static int price(Batch batch) {
    return Math.min(Math.max(batch.size(), MIN_PRICE), WINDOW / 2);
  }

  public void spend(Batch batch) {
    try {
      room.acquire(price(batch));
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  public void refund(int price) {
    room.release(price);
  }
}
