package dev.millrace.sql.rank;

/**
 * The ranks that are kept, counted from 1, both ends included.
 *
 * @param endColumn unless negative, each partition's end is the value of this column in its first
 *     row, plus {@code end}
 */
record RankRange(long start, long end, int endColumn) {
  static RankRange of(long start, long end) {
    return new RankRange(start, end, -1);
  }

  boolean isConstant() {
    return endColumn < 0;
  }

  boolean isSingle() {
    return isConstant() && start == end;
  }
}
