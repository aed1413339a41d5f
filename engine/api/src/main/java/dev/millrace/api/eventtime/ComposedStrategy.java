package dev.millrace.api.eventtime;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A strategy put together from its parts. */
record ComposedStrategy<T>(
    WatermarkGeneratorSupplier<T> generators,
    TimestampAssignerSupplier<T> assigners,
    Duration idleTimeout,
    @Nullable WatermarkAlignment alignment)
    implements WatermarkStrategy<T> {
  static final WatermarkStrategy<Object> NONE = context -> new NoWatermarksGenerator<>();

  @Override
  public WatermarkGenerator<T> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    return generators.createWatermarkGenerator(context);
  }

  @Override
  public TimestampAssigner<T> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
    return assigners.createTimestampAssigner(context);
  }
}
