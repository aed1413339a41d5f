package dev.millrace.connectors.datagen;

import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows numbered from 0 up to {@code total}.
 *
 * @param rate the rows per second of all subtasks together
 */
record DatagenSource(List<Generator> generators, long total, long rate) implements Source {
  private static final long BATCH_BYTES = 256 << 10;

  @Override
  public boolean isBounded() {
    return total != Stripe.ENDLESS;
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored) {
    return new StripeEnumerator(parallelism, total, restored);
  }

  @Override
  public SourceReader createReader(SubtaskContext context) {
    return split -> new Reader(Stripe.of(split), context);
  }

  private final class Reader implements SplitReader {
    private final SubtaskContext context;
    private final SplittableRandom random = new SplittableRandom();
    private final Pacer pacer;
    private final long batchRows;
    private Stripe stripe;

    Reader(Stripe stripe, SubtaskContext context) {
      this.stripe = stripe;
      this.context = context;
      this.pacer = new Pacer(rate, stripe, System.nanoTime());
      long rowBytes = 1 + generators.stream().mapToLong(Generator::weight).sum();
      this.batchRows = Math.max(1, Math.min(Batch.TARGET_SIZE, BATCH_BYTES / rowBytes));
    }

    @Override
    public @Nullable Batch poll() {
      long most = Math.min(batchRows, context.batchSize());
      int count = (int) pacer.take(Math.min(most, stripe.remaining(total)), System.nanoTime());
      if (count == 0) {
        return null;
      }
      Generator.Request request =
          new Generator.Request(stripe.next(), stripe.stride(), count, context.now(), random);
      Vector[] columns = new Vector[generators.size()];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = generators.get(i).generate(request);
      }
      stripe = stripe.advance(count);
      return new RowBatch(columns, null, count);
    }

    @Override
    public long nanosUntilReady() {
      return pacer.nanosUntilDue(System.nanoTime());
    }

    @Override
    public long backlog() {
      return Math.min(stripe.remaining(total), pacer.overdue(System.nanoTime()));
    }

    @Override
    public long remaining() {
      return stripe.remaining(total);
    }

    @Override
    public boolean isFinished() {
      return stripe.remaining(total) == 0;
    }

    @Override
    public byte[] position() {
      return stripe.encode();
    }
  }
}
