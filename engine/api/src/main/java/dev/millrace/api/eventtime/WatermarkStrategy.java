package dev.millrace.api.eventtime;

import dev.millrace.api.RefusedException;
import java.time.Duration;

/** How a stream gets its event time and watermarks. */
public interface WatermarkStrategy<T>
    extends TimestampAssignerSupplier<T>, WatermarkGeneratorSupplier<T> {
  @Override
  WatermarkGenerator<T> createWatermarkGenerator(WatermarkGeneratorSupplier.Context context);

  @Override
  default TimestampAssigner<T> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
    return new RecordTimestampAssigner<>();
  }

  /** What {@link #withIdleness} has set; zero for never. */
  default Duration idleTimeout() {
    return Duration.ZERO;
  }

  default WatermarkStrategy<T> withTimestampAssigner(TimestampAssignerSupplier<T> assigners) {
    return new ComposedStrategy<>(this, assigners, idleTimeout());
  }

  default WatermarkStrategy<T> withTimestampAssigner(SerializableTimestampAssigner<T> assigner) {
    return withTimestampAssigner(TimestampAssignerSupplier.of(assigner));
  }

  /** After so long without a record, a split or subtask stops holding the watermark back. */
  default WatermarkStrategy<T> withIdleness(Duration timeout) {
    if (timeout.toMillis() < 1) {
      throw new RefusedException("The idle time-out is " + timeout + ". Make it at least 1 ms.");
    }
    return new ComposedStrategy<>(this, this, timeout);
  }

  static <T> WatermarkStrategy<T> forMonotonousTimestamps() {
    return context -> new AscendingTimestampsWatermarks<>();
  }

  static <T> WatermarkStrategy<T> forBoundedOutOfOrderness(Duration delay) {
    return context -> new BoundedOutOfOrdernessWatermarks<>(delay);
  }

  static <T> WatermarkStrategy<T> forGenerator(WatermarkGeneratorSupplier<T> generators) {
    return generators::createWatermarkGenerator;
  }

  /** Stamps each record with the clock, which the watermark follows even while no records come. */
  static <T> WatermarkStrategy<T> forIngestionTime() {
    WatermarkStrategy<T> clock =
        context ->
            new WatermarkGenerator<>() {
              @Override
              public void onEvent(T event, long eventTimestamp, WatermarkOutput output) {}

              @Override
              public void onPeriodicEmit(WatermarkOutput output) {
                output.emitWatermark(new Watermark(System.currentTimeMillis() - 1));
              }
            };
    return clock.withTimestampAssigner(context -> new IngestionTimeAssigner<>());
  }

  @SuppressWarnings("unchecked")
  static <T> WatermarkStrategy<T> noWatermarks() {
    return (WatermarkStrategy<T>) ComposedStrategy.NONE;
  }
}
