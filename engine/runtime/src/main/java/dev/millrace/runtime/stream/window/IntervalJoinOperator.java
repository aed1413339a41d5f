package dev.millrace.runtime.stream.window;

import dev.millrace.api.MillraceException;
import dev.millrace.api.functions.TimeDomain;
import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.plan.IntervalJoining;
import dev.millrace.api.util.OutputTag;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each side's records in order of time for as long as the other side can still match them.
 */
final class IntervalJoinOperator extends FunctionHost {
  /** Old records are dropped at whole steps of this, which spares a timer for each record. */
  private static final long CLEAN_UP_STEP_MILLIS = 1000;

  /**
   * A side's records match those of the other from {@code from} to {@code to} after their own time.
   */
  private record Side(
      SortedTable table,
      Serializer<Object> serializer,
      long from,
      long to,
      @Nullable OutputTag<?> late) {}

  private final IntervalJoining join;
  private final ProcessJoinFunction<Object, Object, Object> function;
  private final ProcessJoinFunction<Object, Object, Object>.Context pair;
  private final List<Side> sides = new ArrayList<>();
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter written = new ByteWriter();
  private long leftTime;
  private long rightTime;

  IntervalJoinOperator(
      StepPlan plan, IntervalJoining join, ProcessJoinFunction<Object, Object, Object> function) {
    super(plan, List.of(function));
    this.join = join;
    this.function = function;
    this.pair =
        function.new Context() {
          @Override
          public long getLeftTimestamp() {
            return leftTime;
          }

          @Override
          public long getRightTimestamp() {
            return rightTime;
          }

          @Override
          public long getTimestamp() {
            return Math.max(leftTime, rightTime);
          }

          @Override
          public <X> void output(OutputTag<X> tag, X value) {
            results.output(tag, value);
          }
        };
  }

  static Serializer<Object> serializer(StepPlan plan, int side) {
    return plan.inputs().stream()
        .filter(input -> input.logical() == side)
        .findFirst()
        .orElseThrow()
        .serializer();
  }

  @Override
  protected void prepare() {
    StateStore store = context.state();
    sides.add(
        new Side(
            store.sortedMaps("left", StateStore.FOREVER),
            serializer(plan, 0),
            join.lower(),
            join.upper(),
            join.lateLeft()));
    sides.add(
        new Side(
            store.sortedMaps("right", StateStore.FOREVER),
            serializer(plan, 1),
            -join.upper(),
            -join.lower(),
            join.lateRight()));
  }

  @Override
  protected void onRecord(int input, @Nullable Object record, long time) throws Exception {
    Side own = sides.get(input);
    if (time == ObjectBatch.NO_TIME) {
      throw new MillraceException(
          "A record reached '"
              + plan.name()
              + "' without a timestamp. Call assignTimestampsAndWatermarks first.");
    }
    if (time < context.watermark()) {
      if (own.late == null) {
        context.droppedLate(1);
      } else {
        results.output(own.late, record);
      }
      return;
    }
    Object value = Objects.requireNonNull(record, "An interval join cannot hold null");
    Key key = state.scope().key();
    store(own, key, time, value);
    Side other = sides.get(1 - input);
    subkey.reset().writeOrderedLong(time + own.from);
    other.table.scanFrom(key, subkey);
    long otherTime;
    while (other.table.next()
        && (otherTime = other.table.subkey().readOrderedLong()) <= time + own.to) {
      Object match = Objects.requireNonNull(other.serializer.read(other.table.value()));
      leftTime = input == 0 ? time : otherTime;
      rightTime = input == 0 ? otherTime : time;
      results.setTimestamp(Math.max(time, otherTime));
      function.processElement(
          input == 0 ? value : match, input == 0 ? match : value, pair, results);
    }
    long unneeded = time + Math.max(0, own.to) + 1;
    timers.registerEventTimeTimer(unneeded + Math.floorMod(-unneeded, CLEAN_UP_STEP_MILLIS));
  }

  @Override
  protected void onTimer(long time, TimeDomain domain) {
    for (Side side : sides) {
      side.table.scan(state.scope().key());
      while (side.table.next()
          && side.table.subkey().readOrderedLong() + Math.max(0, side.to) < time) {
        side.table.remove();
      }
    }
  }

  /** Under its time, and the number of records that the key has at that time already. */
  private void store(Side side, Key key, long time, Object value) {
    subkey.reset().writeOrderedLong(time);
    subkey.writeOrderedLong(Long.MAX_VALUE);
    side.table.scanBackwardFrom(key, subkey);
    ByteReader last = side.table.next() ? side.table.subkey() : null;
    long number = last != null && last.readOrderedLong() == time ? last.readOrderedLong() + 1 : 0;
    subkey.setSize(Long.BYTES);
    subkey.writeOrderedLong(number);
    side.serializer.write(value, written.reset());
    side.table.seek(key, subkey);
    side.table.put(written);
  }
}
