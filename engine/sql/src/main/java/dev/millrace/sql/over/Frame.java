package dev.millrace.sql.over;

/**
 * The rows before the current one that a window holds.
 *
 * @param rows true for ROWS; false for RANGE, which also holds the current row's peers
 * @param preceding rows or milliseconds, or {@link #UNBOUNDED}
 */
record Frame(boolean rows, long preceding) {
  static final long UNBOUNDED = -1;

  boolean bounded() {
    return preceding != UNBOUNDED;
  }

  boolean spansTime() {
    return bounded() && !rows;
  }

  @Override
  public String toString() {
    String extent = bounded() ? preceding + (rows ? "" : " ms") : "UNBOUNDED";
    return (rows ? "ROWS " : "RANGE ") + extent + " PRECEDING";
  }
}
