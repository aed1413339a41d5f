package dev.millrace.sql.window;

import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Windowing;
import java.time.ZoneId;

/**
 * How an operator finds the windows of its rows.
 *
 * @param timeColumn not read in processing time
 * @param attached whether rows come with their window, so that the column is its end
 */
public record WindowSpec(Windowing windowing, ZoneId zone, int timeColumn, boolean attached) {
  boolean inProcessingTime() {
    return windowing.time() == TimeKind.PROCESSING;
  }

  WindowClock newClock() {
    return new WindowClock(windowing, zone);
  }
}
