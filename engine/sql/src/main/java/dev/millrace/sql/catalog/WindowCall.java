package dev.millrace.sql.catalog;

import dev.millrace.api.RefusedException;
import java.util.List;

/**
 * The checked arguments of a window table function. Lengths are in milliseconds.
 *
 * @param timeColumn an index into the function's input
 * @param size the window's size, CUMULATE's largest size, or SESSION's gap
 * @param step HOP's slide or CUMULATE's step; otherwise equal to the size
 * @param partitionKeys SESSION's PARTITION BY, as indexes into the input
 */
public record WindowCall(
    Kind kind, int timeColumn, long size, long step, long offset, List<Integer> partitionKeys) {
  private static final long MAX_WINDOWS_PER_ROW = 1_000_000;

  public WindowCall {
    if (step > 0 && size / step > MAX_WINDOWS_PER_ROW) {
      throw new RefusedException(
          kind
              + " would put each row in "
              + size / step
              + " windows, and the limit is a million. Choose a longer step or a shorter size.");
    }
  }

  /** The window table functions. */
  public enum Kind {
    TUMBLE,
    HOP,
    CUMULATE,
    SESSION
  }
}
