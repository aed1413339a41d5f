package dev.millrace.api.eventtime;

import dev.millrace.api.RefusedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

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
    return new ComposedStrategy<>(this, assigners, idleTimeout(), alignment());
  }

  default WatermarkStrategy<T> withTimestampAssigner(SerializableTimestampAssigner<T> assigner) {
    return withTimestampAssigner(TimestampAssignerSupplier.of(assigner));
  }

  /** After so long without a record, a split or subtask stops holding the watermark back. */
  default WatermarkStrategy<T> withIdleness(Duration timeout) {
    if (timeout.toMillis() < 1) {
      throw new RefusedException("The idle time-out is " + timeout + ". Make it at least 1 ms.");
    }
    return new ComposedStrategy<>(this, this, timeout, alignment());
  }

  /** Null unless the source is aligned. */
  default @Nullable WatermarkAlignment alignment() {
    return null;
  }

  /** Pauses a source's splits that are more than so far ahead of the slowest in the group. */
  default WatermarkStrategy<T> withWatermarkAlignment(String group, Duration maxDrift) {
    if (maxDrift.isNegative()) {
      throw new RefusedException("The watermark drift is " + maxDrift + ". Make it zero or more.");
    }
    return new ComposedStrategy<>(
        this, this, idleTimeout(), new WatermarkAlignment(group, maxDrift));
  }

  /** The interval is accepted for Flink's sake. Progress is reported after each batch. */
  default WatermarkStrategy<T> withWatermarkAlignment(
      String group, Duration maxDrift, Duration updateInterval) {
    return withWatermarkAlignment(group, maxDrift);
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
