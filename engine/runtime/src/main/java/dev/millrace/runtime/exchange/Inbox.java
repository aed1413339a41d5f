package dev.millrace.runtime.exchange;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.BatchCodec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The receiving ends of all channels of one task. Channels with something to give take turns, but
 * one that is behind in event time may go first. Back-pressure then holds up the senders that are
 * ahead, whose records would only wait in the state for the watermark.
 */
public final class Inbox {
  /** Well below the wait at which an {@link Allowance} shrinks, which would starve the channel. */
  private static final long LONGEST_PASSED_OVER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition arrived = lock.newCondition();
  private final List<Channel> channels = new ArrayList<>();
  private final ArrayDeque<Channel> ready = new ArrayDeque<>();
  private final LongSupplier nanoClock;

  public Inbox() {
    this(System::nanoTime);
  }

  Inbox(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** A batch or a signal, with the channel it came on. */
  public record Delivery(Channel channel, Object item) {}

  /** A batch from another process. It waits as bytes, and the task's own thread reads them. */
  public record Encoded(BatchCodec codec, ByteReader frame) {}

  /** All channels are added before the task starts. */
  public Channel addChannel(int input) {
    Channel channel = new Channel(channels.size(), input);
    channels.add(channel);
    return channel;
  }

  public int channels() {
    return channels.size();
  }

  /** The input to which each channel belongs. */
  public int[] inputs() {
    return channels.stream().mapToInt(Channel::input).toArray();
  }

  /**
   * Takes the next item, or returns null after the wait. A channel that delivers a barrier is held
   * until {@link #resume}, which is what aligns barriers.
   */
  public @Nullable Delivery poll(long waitNanos) throws InterruptedException {
    Channel channel;
    Object item;
    lock.lockInterruptibly();
    try {
      long left = waitNanos;
      while (ready.isEmpty()) {
        if (left <= 0) {
          return null;
        }
        left = arrived.awaitNanos(left);
      }
      channel = takeNext();
      item = channel.items.remove();
      if (is(item, Signal.Kind.WATERMARK)) {
        channel.watermark = ((Signal) item).value();
      }
      channel.held = is(item, Signal.Kind.BARRIER);
      channel.offerTurn();
    } finally {
      lock.unlock();
    }
    if (!(item instanceof Signal)) {
      channel.refund.run();
    }
    return new Delivery(
        channel, item instanceof Encoded encoded ? encoded.codec.readFrame(encoded.frame) : item);
  }

  private Channel takeNext() {
    Channel next = ready.element();
    if (nanoClock.getAsLong() - next.readyAt < LONGEST_PASSED_OVER_NANOS) {
      for (Channel other : ready) {
        next = other.isBehind(next) ? other : next;
      }
    }
    ready.remove(next);
    return next;
  }

  /** Lets all channels deliver again, once each has delivered the barrier. */
  public void resume() {
    lock.lock();
    try {
      for (Channel channel : channels) {
        channel.held = false;
        channel.offerTurn();
      }
    } finally {
      lock.unlock();
    }
  }

  private static boolean is(@Nullable Object item, Signal.Kind kind) {
    return item instanceof Signal signal && signal.kind() == kind;
  }

  /** One sender's queue. */
  public final class Channel {
    private final int index;
    private final int input;
    private final ArrayDeque<Object> items = new ArrayDeque<>();
    private volatile Runnable refund = () -> {};
    private boolean held;
    private long readyAt;
    private long watermark = Long.MIN_VALUE;

    private Channel(int index, int input) {
      this.index = index;
      this.input = input;
    }

    public int index() {
      return index;
    }

    public int input() {
      return input;
    }

    /** Says where credit goes when a batch has been taken. */
    public void refundTo(Runnable sender) {
      refund = sender;
    }

    /** Queues a batch, encoded or not, or a signal without blocking. */
    public void put(Object item) {
      lock.lock();
      try {
        boolean wasEmpty = items.isEmpty();
        // Watermarks cost no credit, so a run of them must not pile up.
        if (is(item, Signal.Kind.WATERMARK) && is(items.peekLast(), Signal.Kind.WATERMARK)) {
          items.removeLast();
        }
        items.add(item);
        if (wasEmpty) {
          offerTurn();
          arrived.signal();
        }
      } finally {
        lock.unlock();
      }
    }

    /** The sending end for a task in this process, which passes batches by reference. */
    public Outlet localOutlet() {
      Credit credit = Credit.local();
      refundTo(credit::refund);
      return new Outlet() {
        @Override
        public void send(Batch batch) {
          credit.send(batch, Channel.this::put);
        }

        @Override
        public void send(Signal signal) {
          put(signal);
        }
      };
    }

    /** A stream with no watermark, or with the last one, has no place in event time. */
    private boolean isBehind(Channel other) {
      return watermark < other.watermark
          && watermark != Long.MIN_VALUE
          && other.watermark != Long.MAX_VALUE;
    }

    private void offerTurn() {
      if (!held && !items.isEmpty()) {
        readyAt = nanoClock.getAsLong();
        ready.add(this);
      }
    }
  }
}
