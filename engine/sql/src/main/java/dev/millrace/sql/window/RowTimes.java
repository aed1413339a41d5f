package dev.millrace.sql.window;

import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.sql.aggregate.Scopes;

/** Reads the wall-clock time of rows. */
final class RowTimes {
  /** The time of a row that has none, and so is in no window. */
  static final long NONE = Scopes.NONE;

  private final WindowClock clock;
  private final int column;
  private final boolean inProcessingTime;
  private long now = Long.MIN_VALUE;

  RowTimes(WindowSpec spec) {
    clock = spec.newClock();
    column = spec.timeColumn();
    inProcessingTime = spec.inProcessingTime();
  }

  /** Sets the processing time, which is never let to run backwards. */
  void advanceTo(long processingTime) {
    now = Math.max(now, processingTime);
  }

  long of(RowBatch batch, int row) {
    if (inProcessingTime) {
      return clock.wallTime(now);
    }
    LongVector times = (LongVector) batch.column(column);
    return times.isNull(row) ? NONE : clock.wallTime(times.values[row]);
  }
}
