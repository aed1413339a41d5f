package dev.millrace.sql.catalog;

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
  /** The window table functions. */
  public enum Kind {
    TUMBLE,
    HOP,
    CUMULATE,
    SESSION
  }
}
