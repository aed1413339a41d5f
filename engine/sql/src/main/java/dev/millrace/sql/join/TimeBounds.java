package dev.millrace.sql.join;

/**
 * The bounds of an interval join: {@code lower <= left time - right time <= upper}, in
 * milliseconds.
 */
record TimeBounds(boolean eventTime, int leftColumn, int rightColumn, long lower, long upper) {
  int column(int input) {
    return input == 0 ? leftColumn : rightColumn;
  }

  /** From the time of a row of this input to the earliest time of a partner. */
  long earliest(int input) {
    return input == 0 ? -upper : lower;
  }

  /** From the time of a row of this input to the latest time of a partner. */
  long latest(int input) {
    return input == 0 ? -lower : upper;
  }
}
