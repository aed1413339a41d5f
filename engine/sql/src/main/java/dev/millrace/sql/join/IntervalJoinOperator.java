package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.sql.stored.RowLayout;
import java.util.Arrays;

/**
 * Joins rows whose times lie within bounds of each other. A row is stored under its time until the
 * clock has passed its last possible partner; an outer join pads it then, so nothing is retracted.
 */
final class IntervalJoinOperator implements Operator {
  private final JoinSpec spec;
  private final TimeBounds bounds;
  private final long watermarkDelay;
  private OperatorContext context;
  private Side left;
  private Side right;

  IntervalJoinOperator(JoinSpec spec, TimeBounds bounds) {
    this.spec = spec;
    this.bounds = bounds;
    // A row waits for a partner whose time equals the watermark, so its padding is 1 ms later.
    this.watermarkDelay =
        Math.max(0, Math.max(bounds.latest(0), bounds.latest(1)))
            + (spec.type() == JoinType.INNER ? 0 : 1);
  }

  @Override
  public void open(OperatorContext context) {
    this.context = context;
    SortedTable leftRows = restore(context.state(), spec.left().layout());
    SortedTable rightRows = restore(context.state(), spec.right().layout());
    left = new Side(0, leftRows, rightRows);
    right = new Side(1, rightRows, leftRows);
  }

  @Override
  public void process(int input, Batch batch) {
    (input == 0 ? left : right).process((RowBatch) batch);
  }

  @Override
  public long onWatermark(long watermark) {
    if (!bounds.eventTime()) {
      return watermark;
    }
    expire(watermark);
    return watermark == END_OF_TIME
        ? watermark
        : Math.max(watermark, Long.MIN_VALUE + watermarkDelay) - watermarkDelay;
  }

  @Override
  public long nextWakeUp() {
    return bounds.eventTime()
        ? END_OF_TIME
        : Math.min(left.timers.nextTime(), right.timers.nextTime());
  }

  @Override
  public void onProcessingTime(long now) {
    if (!bounds.eventTime()) {
      expire(now);
    }
  }

  private void expire(long clock) {
    left.expire(clock, right.output);
    right.expire(clock, left.output);
  }

  private static SortedTable restore(StateStore state, RowLayout layout) {
    SortedTable rows = state.sortedMaps(layout.table(), StateStore.FOREVER);
    layout
        .rewriter(state)
        .ifPresent(
            old ->
                RowCounts.move(
                    state.sortedMaps(old.from().table(), StateStore.FOREVER),
                    rows,
                    Long.BYTES,
                    old));
    return rows;
  }

  private final class Side implements Prober.Visitor {
    private final int input;
    private final SortedTable rows;
    private final SortedTable otherRows;
    private final TimerQueue timers;
    private final boolean preserved;
    private final boolean otherPreserved;
    private final long reach;
    private final long timerStep;
    private final SideBatch batch;
    private final JoinOutput output;
    private final Prober prober;
    private final RowCounts counts = new RowCounts();
    private final Key key = new Key();
    private final ByteWriter subkey = new ByteWriter();

    private long[] times = new long[0];
    private long clock;
    private boolean matched;
    private int late;

    Side(int input, SortedTable rows, SortedTable otherRows) {
      this.input = input;
      this.rows = rows;
      this.otherRows = otherRows;
      this.timers = context.state().timers(spec.side(input).layout().name() + "-expiry");
      this.preserved = spec.type().preserves(input);
      this.otherPreserved = spec.type().preserves(1 - input);
      this.reach = bounds.latest(input);
      // Rows that are never padded need not go on time, so those of one key share timers.
      this.timerStep = preserved ? 1 : Math.max(1, (bounds.upper() - bounds.lower()) / 4);
      this.batch = new SideBatch(spec.side(input));
      this.output = new JoinOutput(spec, input, batch, context.output());
      this.prober = new Prober(spec, input, batch, this);
    }

    void process(RowBatch added) {
      if (bounds.eventTime()) {
        clock = context.watermark();
        times = added.longs(bounds.column(input));
      } else {
        clock = context.now();
        times = new long[added.size()];
        Arrays.fill(times, clock);
      }
      late = 0;
      batch.load(added);
      prober.probe(otherRows, new Prober.TimeRange(times, bounds.earliest(input), reach));
      output.flush();
      if (late > 0) {
        context.droppedLate(late);
      }
    }

    @Override
    public boolean wantsPartners(int row) {
      return batch.isJoinable(row);
    }

    @Override
    public boolean match(int row, ByteReader partner, long copies) {
      matched = true;
      output.pair(row, partner, copies, Change.INSERT);
      if (otherPreserved && prober.edit(otherRows)) {
        counts.read(otherRows);
        if (counts.alone > 0) {
          counts.alone = 0;
          counts.write(otherRows);
        }
      }
      return true;
    }

    @Override
    public void end(int row) {
      boolean joinable = batch.isJoinable(row);
      long lastPartner = times[row] + reach;
      if (joinable && lastPartner >= clock) {
        subkey.reset().writeOrderedLong(times[row]);
        batch.write(row, subkey);
        counts.seek(rows, batch.key(row, key), subkey);
        counts.copies++;
        counts.alone += preserved && !matched ? 1 : 0;
        counts.write(rows);
        timers.add((Math.floorDiv(lastPartner, timerStep) + 1) * timerStep, key);
      } else if (!matched && preserved) {
        output.alone(row, 1, Change.INSERT);
      } else if (!matched && joinable && times[row] < clock) {
        late++;
      }
      matched = false;
    }

    /** The padded rows go out as partners of the other input. */
    void expire(long now, JoinOutput otherOutput) {
      while (timers.poll(now)) {
        rows.scan(timers.key());
        while (rows.next()) {
          counts.read(rows);
          ByteReader row = rows.subkey();
          if (row.readOrderedLong() + reach >= timers.time()) {
            break;
          }
          otherOutput.partnerAlone(row, counts.alone, Change.INSERT);
          rows.remove();
        }
      }
      otherOutput.flush();
    }
  }
}
