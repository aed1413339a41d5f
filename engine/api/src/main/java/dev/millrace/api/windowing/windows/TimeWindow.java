package dev.millrace.api.windowing.windows;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** The time from a start up to but not including an end, in epoch milliseconds. */
public final class TimeWindow extends Window {
  private final long start;
  private final long end;

  public TimeWindow(long start, long end) {
    this.start = start;
    this.end = end;
  }

  /** The start of the window of that size and offset in which a time lies. */
  public static long getWindowStartWithOffset(long timestamp, long offset, long size) {
    return timestamp - Math.floorMod(timestamp - offset, size);
  }

  public long getStart() {
    return start;
  }

  public long getEnd() {
    return end;
  }

  @Override
  public long maxTimestamp() {
    return end - 1;
  }

  /** Windows that only touch count too. */
  public boolean intersects(TimeWindow other) {
    return start <= other.end && other.start <= end;
  }

  public TimeWindow cover(TimeWindow other) {
    return new TimeWindow(Math.min(start, other.start), Math.max(end, other.end));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeWindow that && start == that.start && end == that.end;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(31 * start + end);
  }

  @Override
  public String toString() {
    return "TimeWindow{start=" + start + ", end=" + end + "}";
  }

  /** What an assigner written for Flink returns from {@code getWindowSerializer}. */
  public static final class Serializer extends TypeSerializer<TimeWindow> {
    public Serializer() {
      super(TypeInformation.of(TimeWindow.class));
    }
  }
}
