package dev.millrace.runtime.stream.io;

import dev.millrace.api.connector.source.GeneratorFunction;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.host.StepPlan;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a record of each number in a range. */
record RangeSource(
    Range whole,
    Supplier<? extends GeneratorFunction<Long, ?>> generators,
    double recordsPerSecond,
    int recordsPerCheckpoint,
    StepPlan plan)
    implements Source {
  private static final double NANOS_PER_SECOND = 1e9;
  private static final long SHORTEST_WAIT_NANOS = 1_000_000;

  /** A slow generator must not keep its records, or a checkpoint, waiting for a full batch. */
  private static final long LONGEST_BATCH_NANOS = 20_000_000;

  @Override
  public boolean isBounded() {
    return true;
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored) {
    return new RangeEnumerator(whole, parallelism, restored);
  }

  @Override
  public SourceReader createReader(SubtaskContext context) {
    return new Subtask(this, UserContext.enter(plan, context));
  }

  /** The ranges of a subtask share its generator and its part of the rate. */
  private static final class Subtask implements SourceReader {
    private final Guard guard;
    private final SubtaskContext subtask;
    private final GeneratorFunction<Long, ?> generator;
    private final UnaryOperator<@Nullable Object> copier;
    private final double nanosPerRecord;
    private final int perCheckpoint;
    private double permits;
    private long refilledAt = System.nanoTime();

    /** The range that was refused first goes next, so that the limit does not reorder them. */
    private @Nullable Reader waiting;

    Subtask(RangeSource source, UserContext context) {
      guard = new Guard(source.plan.name());
      subtask = context.context();
      generator = source.generators.get();
      copier = SourceNodes.copier(source.plan);
      nanosPerRecord = NANOS_PER_SECOND * context.currentParallelism() / source.recordsPerSecond;
      perCheckpoint =
          source.recordsPerCheckpoint == 0
              ? 0
              : Math.max(1, source.recordsPerCheckpoint / context.currentParallelism());
      permits = Math.max(1, perCheckpoint);
      guard.run(() -> generator.open(context));
    }

    @Override
    public SplitReader open(Split split) {
      return new Reader(Range.of(split));
    }

    @Override
    public void close() {
      guard.run(generator::close);
    }

    /** After a stall it makes up one second at most. */
    private int allowed(long now) {
      if (nanosPerRecord == 0) {
        return perCheckpoint == 0
            ? subtask.batchSize()
            : (int) Math.min(subtask.batchSize(), permits);
      }
      double most = Math.max(1, NANOS_PER_SECOND / nanosPerRecord);
      permits = Math.min(most, permits + (double) (now - refilledAt) / nanosPerRecord);
      refilledAt = now;
      return (int) Math.min(subtask.batchSize(), permits);
    }

    private final class Reader implements SplitReader {
      private Range range;

      Reader(Range range) {
        this.range = range;
      }

      @Override
      public @Nullable Batch poll() {
        if (range.isEmpty() || (waiting != null && waiting != this)) {
          return null;
        }
        long now = System.nanoTime();
        int most = range.sizeUpTo(allowed(now));
        waiting = most == 0 ? this : null;
        if (most == 0) {
          return null;
        }
        @Nullable Object[] values = new Object[most];
        int count = guard.call(() -> generate(values, now + LONGEST_BATCH_NANOS));
        permits -= count;
        range = range.after(count);
        return new ObjectBatch(values, null, count);
      }

      private int generate(@Nullable Object[] values, long deadline) throws Exception {
        long first = range.next();
        int count = 0;
        do {
          for (int end = Math.min(values.length, 4 * count + 1); count < end; count++) {
            values[count] = copier.apply(generator.map(first + count));
          }
        } while (count < values.length && System.nanoTime() - deadline < 0);
        return count;
      }

      @Override
      public long nanosUntilReady() {
        return Math.max(SHORTEST_WAIT_NANOS, (long) ((1 - permits) * nanosPerRecord));
      }

      @Override
      public boolean isFinished() {
        return range.isEmpty();
      }

      @Override
      public byte[] position() {
        if (perCheckpoint > 0) {
          permits = perCheckpoint;
        }
        return range.encode();
      }

      @Override
      public void close() {
        if (waiting == this) {
          waiting = null;
        }
      }
    }
  }
}
