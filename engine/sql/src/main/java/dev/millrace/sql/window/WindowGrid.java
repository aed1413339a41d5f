package dev.millrace.sql.window;

import dev.millrace.api.windowing.windows.TimeWindow;
import dev.millrace.sql.plan.Windowing;
import java.math.BigInteger;

/**
 * The arithmetic of tumbling, hopping and cumulating windows, in wall-clock milliseconds. Time is
 * cut into slices so that each window is a run of them. Slices and windows are named by their end.
 */
final class WindowGrid {
  private final boolean cumulates;
  private final long size;
  private final long step;
  private final long offset;
  private final long sliceWidth;

  WindowGrid(Windowing windowing) {
    cumulates = windowing.kind() == Windowing.Kind.CUMULATE;
    size = windowing.sizeMillis();
    step = windowing.stepMillis();
    offset = windowing.offsetMillis();
    sliceWidth = BigInteger.valueOf(size).gcd(BigInteger.valueOf(step)).longValue();
  }

  boolean cumulates() {
    return cumulates;
  }

  /** Whether each window is one slice. */
  boolean isOneSlice() {
    return sliceWidth == size;
  }

  long step() {
    return step;
  }

  long sliceWidth() {
    return sliceWidth;
  }

  long sliceOf(long time) {
    return floor(time, sliceWidth) + sliceWidth;
  }

  /** The first window end at or after a time. */
  long endAtOrAfter(long time) {
    return time + Math.floorMod(offset + size - time, step);
  }

  long startOf(long end) {
    return cumulates ? floor(end - 1, size) : end - size;
  }

  /** The end of the last window that starts before a slice ends; less than it between windows. */
  long lastEndOf(long slice) {
    return floor(slice - 1, cumulates ? size : step) + size;
  }

  /** The last slice whose windows all end at or before a time. */
  long expiredThrough(long time) {
    return cumulates ? floor(time, size) : Math.min(time, floor(time - size, step) + step);
  }

  private long floor(long time, long width) {
    return TimeWindow.getWindowStartWithOffset(time, offset, width);
  }
}
