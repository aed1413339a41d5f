package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.row.Vector;

/**
 * The rows that an accumulator is to take: the first {@code count} of {@code rows}. The other
 * arrays are indexed by row.
 */
final class Updates {
  Vector[] arguments = {};
  int[] rows = {};
  int count;
  int[] groups = {};

  /** 1 to add the row, -1 to take it back. */
  int[] signs = {};

  Updates point(Vector[] arguments, int[] rows, int count, int[] groups, int[] signs) {
    this.arguments = arguments;
    this.rows = rows;
    this.count = count;
    this.groups = groups;
    this.signs = signs;
    return this;
  }
}
