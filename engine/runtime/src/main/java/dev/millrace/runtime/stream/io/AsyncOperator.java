package dev.millrace.runtime.stream.io;

import dev.millrace.api.functions.async.AsyncFunction;
import dev.millrace.api.functions.async.AsyncRetryPredicate;
import dev.millrace.api.functions.async.AsyncRetryStrategy;
import dev.millrace.api.functions.async.ResultFuture;
import dev.millrace.api.plan.AsyncCall;
import dev.millrace.runtime.stream.batch.UserCode;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.StepPlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps requests under way. A snapshot waits for all of them, so none has to be stored. */
@SuppressWarnings("NullAway") // A function gets the nulls that its stream holds.
final class AsyncOperator extends FunctionHost {
  private static final long LOOK_AGAIN_MILLIS = 2;

  private final AsyncCall call;
  private final AsyncFunction<@Nullable Object, Object> function;
  private final Deque<Segment> segments = new ArrayDeque<>(List.of(new Segment()));
  private final BlockingQueue<Request> answers = new LinkedBlockingQueue<>();

  /** Oldest first, which is also the order of their deadlines. */
  private final Set<Request> timed = new LinkedHashSet<>();

  private final @Nullable AsyncRetryStrategy<Object> retry;
  private final PriorityQueue<Request> backingOff =
      new PriorityQueue<>((first, second) -> Long.signum(first.retryAt - second.retryAt));
  private int underWay;
  private long nextLook;

  /** The requests between two watermarks. */
  private static final class Segment {
    /** In the order in which their results leave. Unordered ones join when they are answered. */
    final Deque<Request> queue = new ArrayDeque<>();

    int size;
    long watermark = Long.MIN_VALUE;
  }

  private final class Request implements ResultFuture<Object> {
    final @Nullable Object value;
    final long timestamp;
    final Segment segment = segments.getLast();
    final long began = System.nanoTime();
    final AtomicBoolean completed = new AtomicBoolean();

    // These two cross to the task's thread through the queue of answers.
    List<Object> records = List.of();
    @Nullable Throwable error;
    boolean received;
    boolean overdue;
    int attempts = 1;
    long retryAt;

    Request(@Nullable Object value, long timestamp) {
      this.value = value;
      this.timestamp = timestamp;
    }

    @Override
    public void complete(Collection<Object> given) {
      if (given == null) {
        completeExceptionally(
            new NullPointerException("The results are null. Give an empty collection for none."));
      } else if (completed.compareAndSet(false, true)) {
        records = new ArrayList<>(given);
        answers.add(this);
      }
    }

    @Override
    public void completeExceptionally(Throwable thrown) {
      Objects.requireNonNull(thrown);
      if (completed.compareAndSet(false, true)) {
        error = thrown;
        answers.add(this);
      }
    }

    long nanosLeft() {
      return TimeUnit.MILLISECONDS.toNanos(call.timeoutMillis()) - (System.nanoTime() - began);
    }
  }

  AsyncOperator(
      StepPlan plan,
      AsyncCall call,
      AsyncFunction<@Nullable Object, Object> function,
      @Nullable AsyncRetryStrategy<Object> retry) {
    super(plan, List.of(function));
    this.retry = retry;
    this.call = call;
    this.function = function;
  }

  @Override
  protected void onRecord(int input, @Nullable Object value, long timestamp) throws Exception {
    awaitFewerThan(call.capacity());
    if (segments.getLast().watermark != Long.MIN_VALUE) {
      segments.add(new Segment());
    }
    Request request = new Request(value, timestamp);
    underWay++;
    request.segment.size++;
    if (call.ordered()) {
      request.segment.queue.add(request);
    }
    if (call.timeoutMillis() > 0) {
      timed.add(request);
    }
    function.asyncInvoke(value, request);
  }

  @Override
  public long onWatermark(long watermark) {
    segments.getLast().watermark = watermark;
    guard(this::settle);
    return Long.MIN_VALUE;
  }

  @Override
  public long nextWakeUp() {
    return underWay == 0 ? END_OF_TIME : nextLook;
  }

  @Override
  public void onProcessingTime(long now) {
    guard(this::settle);
    nextLook = now + LOOK_AGAIN_MILLIS;
  }

  @Override
  public void beforeSnapshot() {
    guard(() -> awaitFewerThan(1));
    super.beforeSnapshot();
  }

  @Override
  public void finish() {
    guard(() -> awaitFewerThan(1));
    super.finish();
  }

  private void awaitFewerThan(int limit) throws Exception {
    while (underWay >= limit) {
      settle();
      if (underWay >= limit) {
        results.flush();
        long wait = timed.isEmpty() ? Long.MAX_VALUE : timed.iterator().next().nanosLeft();
        if (!backingOff.isEmpty()) {
          wait = Math.min(wait, backingOff.element().retryAt - System.nanoTime());
        }
        Request answered = answers.poll(wait, TimeUnit.NANOSECONDS);
        if (answered != null) {
          receive(answered);
        }
      }
    }
  }

  /** Times out what is overdue, and emits all results and watermarks whose turn has come. */
  private void settle() throws Exception {
    while (!timed.isEmpty() && timed.iterator().next().nanosLeft() <= 0) {
      Request overdue = timed.iterator().next();
      timed.remove(overdue);
      overdue.overdue = true;
      if (backingOff.remove(overdue)) {
        overdue.completed.set(false);
      }
      if (!overdue.completed.get()) {
        function.timeout(overdue.value, overdue);
      }
    }
    for (Request answered = answers.poll(); answered != null; answered = answers.poll()) {
      receive(answered);
    }
    while (!backingOff.isEmpty() && backingOff.element().retryAt - System.nanoTime() <= 0) {
      Request again = backingOff.remove();
      again.attempts++;
      again.completed.set(false);
      function.asyncInvoke(again.value, again);
    }
    while (emitFrom(segments.getFirst())) {
      results.flush();
      context.emitWatermark(segments.remove().watermark);
      if (segments.isEmpty()) {
        segments.add(new Segment());
      }
    }
  }

  private boolean deservesRetry(Request answered) {
    if (retry == null || answered.overdue || !retry.canRetry(answered.attempts)) {
      return false;
    }
    AsyncRetryPredicate<Object> when = retry.getRetryPredicate();
    return answered.error != null
        ? when.exceptionPredicate().filter(test -> test.test(answered.error)).isPresent()
        : when.resultPredicate().filter(test -> test.test(answered.records)).isPresent();
  }

  private void receive(Request answered) {
    if (deservesRetry(answered)) {
      answered.error = null;
      answered.retryAt =
          System.nanoTime()
              + TimeUnit.MILLISECONDS.toNanos(retry.getBackoffTimeMillis(answered.attempts));
      backingOff.add(answered);
      return;
    }
    if (answered.error != null) {
      throw UserCode.failure(plan.name(), answered.error);
    }
    answered.received = true;
    timed.remove(answered);
    if (!call.ordered()) {
      answered.segment.queue.add(answered);
    }
  }

  /** Returns whether only the segment's watermark is left. */
  private boolean emitFrom(Segment segment) {
    while (!segment.queue.isEmpty() && segment.queue.getFirst().received) {
      Request request = segment.queue.remove();
      segment.size--;
      underWay--;
      results.setTimestamp(request.timestamp);
      request.records.forEach(results::collect);
    }
    return segment.size == 0 && segment.watermark != Long.MIN_VALUE;
  }
}
