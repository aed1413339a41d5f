package dev.millrace.api.eventtime;

import dev.millrace.api.RefusedException;
import java.time.Duration;

/** Trails the highest event time by a fixed delay. */
public class BoundedOutOfOrdernessWatermarks<T> implements WatermarkGenerator<T> {
  private final long lag;
  private long highest = Long.MIN_VALUE;

  public BoundedOutOfOrdernessWatermarks(Duration delay) {
    if (delay.isNegative()) {
      throw new RefusedException("The out-of-orderness is " + delay + ". Make it zero or more.");
    }
    lag = delay.toMillis() + 1;
  }

  @Override
  public void onEvent(T event, long eventTimestamp, WatermarkOutput output) {
    highest = Math.max(highest, eventTimestamp);
  }

  @Override
  public void onPeriodicEmit(WatermarkOutput output) {
    output.emitWatermark(new Watermark(Math.max(highest, Long.MIN_VALUE + lag) - lag));
  }
}
