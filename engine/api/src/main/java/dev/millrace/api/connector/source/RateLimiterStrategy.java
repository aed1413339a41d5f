package dev.millrace.api.connector.source;

import dev.millrace.api.RefusedException;
import java.io.Serializable;

/** How fast all subtasks of a source may emit together. */
public final class RateLimiterStrategy implements Serializable {
  final double recordsPerSecond;

  private RateLimiterStrategy(double recordsPerSecond) {
    this.recordsPerSecond = recordsPerSecond;
  }

  public static RateLimiterStrategy perSecond(double records) {
    if (records > 0) {
      return new RateLimiterStrategy(records);
    }
    throw new RefusedException("The rate is " + records + " records a second. Make it positive.");
  }

  public static RateLimiterStrategy noOp() {
    return new RateLimiterStrategy(Double.POSITIVE_INFINITY);
  }
}
