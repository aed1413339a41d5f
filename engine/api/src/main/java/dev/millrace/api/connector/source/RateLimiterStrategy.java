package dev.millrace.api.connector.source;

import dev.millrace.api.RefusedException;
import java.io.Serializable;

/** How fast all subtasks of a source may emit together. */
public final class RateLimiterStrategy implements Serializable {
  final double recordsPerSecond;

  final int recordsPerCheckpoint;

  private RateLimiterStrategy(double recordsPerSecond, int recordsPerCheckpoint) {
    this.recordsPerCheckpoint = recordsPerCheckpoint;
    this.recordsPerSecond = recordsPerSecond;
  }

  public static RateLimiterStrategy perSecond(double records) {
    if (records > 0) {
      return new RateLimiterStrategy(records, 0);
    }
    throw new RefusedException("The rate is " + records + " records a second. Make it positive.");
  }

  /** Each subtask emits its share between two checkpoints, and at least one record. */
  public static RateLimiterStrategy perCheckpoint(int records) {
    if (records > 0) {
      return new RateLimiterStrategy(Double.POSITIVE_INFINITY, records);
    }
    throw new RefusedException(
        "The rate is " + records + " records a checkpoint. Make it positive.");
  }

  public static RateLimiterStrategy noOp() {
    return new RateLimiterStrategy(Double.POSITIVE_INFINITY, 0);
  }
}
