package dev.millrace.api.eventtime;

import java.time.Duration;

/** A strategy put together from its parts. */
record ComposedStrategy<T>(
    WatermarkGeneratorSupplier<T> generators,
    TimestampAssignerSupplier<T> assigners,
    Duration idleTimeout)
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
