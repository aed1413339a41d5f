package dev.millrace.runtime.stream.host;

import dev.millrace.api.util.Collector;
import dev.millrace.api.util.OutputTag;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.ObjectBatchBuilder;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches what a function emits, to its main and side outputs, stamped with the current time. */
public final class Results implements Collector<@Nullable Object> {
  private record Lane(
      @Nullable Serializer<Object> serializer, ObjectBatchBuilder records, Output output) {}

  private final List<OutputTag<?>> sideOutputs;
  private final Lane[] lanes;
  private long timestamp = ObjectBatch.NO_TIME;

  public Results(StepPlan plan, OperatorContext context) {
    sideOutputs = plan.sideOutputs();
    lanes = new Lane[plan.outputs().size()];
    Arrays.setAll(
        lanes, i -> new Lane(plan.outputs().get(i), new ObjectBatchBuilder(), context.output(i)));
  }

  /** Sets the event time of what is emitted from now on. */
  public void setTimestamp(long timestamp) {
    this.timestamp = timestamp;
  }

  /** As a function's context gives it. */
  public @Nullable Long timestamp() {
    return timestamp == ObjectBatch.NO_TIME ? null : timestamp;
  }

  @Override
  public void collect(@Nullable Object record) {
    add(lanes[0], record);
  }

  /** Emits an object that nobody else has or will change, so that it needs no copy. */
  public void handOver(Object record) {
    if (lanes[0].serializer != null) {
      append(lanes[0], record);
    }
  }

  /** Takes an array of one result for each record, as all that comes of those records. */
  public void handOverAll(@Nullable Object[] results, ObjectBatch records) {
    if (lanes[0].serializer != null) {
      lanes[0].records.startWith(results, records.timestamps());
    }
  }

  /** A result that the function cannot go on to change. */
  public @Nullable Object own(@Nullable Object result) {
    return lanes[0].serializer == null ? null : lanes[0].serializer.copy(result);
  }

  public void output(OutputTag<?> tag, @Nullable Object record) {
    int side = sideOutputs.indexOf(tag);
    if (side >= 0) {
      add(lanes[side + 1], record);
    }
  }

  /** Emits the records so far. An operator calls it before it returns to the runtime. */
  public void flush() {
    for (Lane lane : lanes) {
      if (lane.records.size() > 0) {
        lane.output.emit(lane.records.build());
      }
    }
  }

  private void add(Lane lane, @Nullable Object record) {
    if (lane.serializer != null) {
      // The function may go on to change the object.
      append(lane, lane.serializer.copy(record));
    }
  }

  private void append(Lane lane, @Nullable Object record) {
    lane.records.add(record, timestamp);
    if (lane.records.size() >= Batch.TARGET_SIZE) {
      lane.output.emit(lane.records.build());
    }
  }
}
