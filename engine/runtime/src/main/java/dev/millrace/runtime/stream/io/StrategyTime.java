package dev.millrace.runtime.stream.io;

import dev.millrace.api.eventtime.TimestampAssigner;
import dev.millrace.api.eventtime.TimestampAssignerSupplier;
import dev.millrace.api.eventtime.Watermark;
import dev.millrace.api.eventtime.WatermarkGenerator;
import dev.millrace.api.eventtime.WatermarkGeneratorSupplier;
import dev.millrace.api.eventtime.WatermarkOutput;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.runtime.connector.EventTime;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.plan.StepContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a user's watermark strategy for one split or subtask. */
final class StrategyTime implements EventTime, WatermarkOutput {
  private final Guard guard;
  private final TimestampAssigner<@Nullable Object> assigner;
  private final WatermarkGenerator<@Nullable Object> generator;
  private long watermark = Long.MIN_VALUE;
  private boolean idle;

  private StrategyTime(Guard guard, WatermarkStrategy<@Nullable Object> strategy) {
    this.guard = guard;
    assigner =
        guard.call(
            () -> strategy.createTimestampAssigner(new TimestampAssignerSupplier.Context() {}));
    generator =
        guard.call(
            () -> strategy.createWatermarkGenerator(new WatermarkGeneratorSupplier.Context() {}));
  }

  @SuppressWarnings("unchecked")
  static Supplier<StrategyTime> of(WatermarkStrategy<?> strategy, StepContext step) {
    Supplier<WatermarkStrategy<@Nullable Object>> copies =
        step.copies((WatermarkStrategy<@Nullable Object>) strategy);
    return () -> new StrategyTime(new Guard(step.name()), copies.get());
  }

  @Override
  public Timed assign(Batch read) {
    ObjectBatch records = (ObjectBatch) read;
    int size = records.size();
    long[] timestamps = new long[size];
    long[] watermarks = new long[size];
    idle = false;
    guard.run(
        () -> {
          for (int i = 0; i < size; i++) {
            Object value = records.values()[i];
            timestamps[i] = assigner.extractTimestamp(value, records.timestamp(i));
            generator.onEvent(value, timestamps[i], this);
            watermarks[i] = watermark;
          }
        });
    watermarks[size - 1] = withoutRecords();
    return new Timed(new ObjectBatch(records.values(), timestamps, size), timestamps, watermarks);
  }

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public long withoutRecords() {
    guard.run(() -> generator.onPeriodicEmit(this));
    return watermark;
  }

  @Override
  public boolean isIdle() {
    return idle;
  }

  @Override
  public void emitWatermark(Watermark emitted) {
    watermark = Math.max(watermark, emitted.getTimestamp());
    idle = false;
  }

  @Override
  public void markIdle() {
    idle = true;
  }

  @Override
  public void markActive() {
    idle = false;
  }
}
