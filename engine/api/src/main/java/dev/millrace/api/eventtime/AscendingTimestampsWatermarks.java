package dev.millrace.api.eventtime;

import java.time.Duration;

/** For records whose event time never goes back. */
public class AscendingTimestampsWatermarks<T> extends BoundedOutOfOrdernessWatermarks<T> {
  public AscendingTimestampsWatermarks() {
    super(Duration.ZERO);
  }
}
