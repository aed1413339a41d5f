package dev.millrace.sql.window;

import dev.millrace.sql.plan.Windowing;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Relates the wall-clock milliseconds in which windows are bounded to the times that rows and
 * watermarks carry. They differ only for TIMESTAMP_LTZ. One thread uses an instance.
 */
public final class WindowClock {
  // Beyond this, a watermark stands for the start or the end of time.
  private static final long FAR = 1L << 60;

  private final ZoneRules rules;

  // The stretch between two transitions that was last asked about.
  private long from = Long.MAX_VALUE;
  private long until = Long.MIN_VALUE;
  private long offset;
  private long nextOffset;

  public WindowClock(Windowing windowing, ZoneId sessionZone) {
    rules = (windowing.localZone() ? sessionZone : ZoneOffset.UTC).getRules();
  }

  /** What the wall clock shows at a row's time. */
  public long wallTime(long time) {
    if (time < from || time >= until) {
      Instant instant = Instant.ofEpochMilli(time);
      ZoneOffsetTransition previous = rules.previousTransition(instant.plusMillis(1));
      ZoneOffsetTransition next = rules.nextTransition(instant);
      from = previous == null ? Long.MIN_VALUE : previous.getInstant().toEpochMilli();
      until = next == null ? Long.MAX_VALUE : next.getInstant().toEpochMilli();
      offset = millis(rules.getOffset(instant));
      nextOffset = next == null ? offset : millis(next.getOffsetAfter());
    }
    return time + offset;
  }

  /**
   * The latest window end that a watermark closes. An hour that the clocks will repeat stays open
   * until its second pass.
   */
  public long closedThrough(long watermark) {
    if (watermark <= -FAR || watermark >= FAR) {
      return watermark;
    }
    long reached = wallTime(watermark + 1);
    return until == Long.MAX_VALUE ? reached : Math.min(reached, until + nextOffset);
  }

  /** The lowest watermark that closes a window end. */
  public long closingWatermark(long end) {
    LocalDateTime last = dateTime(end - 1);
    ZoneOffsetTransition transition = rules.getTransition(last);
    if (transition == null) {
      return end - 1 - millis(rules.getOffset(last));
    }
    return transition.isGap()
        ? transition.getInstant().toEpochMilli() - 1
        : end - 1 - millis(transition.getOffsetAfter());
  }

  /** The value of window_time: the last millisecond of the window, as a row's time. */
  public long windowTime(long end) {
    return rules.isFixedOffset()
        ? end - 1 - wallTime(0)
        : end - 1 - millis(rules.getOffset(dateTime(end - 1)));
  }

  private static LocalDateTime dateTime(long wallTime) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(wallTime), ZoneOffset.UTC);
  }

  private static long millis(ZoneOffset offset) {
    return 1000L * offset.getTotalSeconds();
  }
}
