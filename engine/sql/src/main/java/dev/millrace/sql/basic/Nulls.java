package dev.millrace.sql.basic;

import dev.millrace.runtime.row.Vector;

/** Looks for nulls. A vector that has a null mask need not hold any. */
final class Nulls {
  private Nulls() {}

  /** The first row that is null, or -1. */
  static int first(Vector vector, int size) {
    boolean[] nulls = vector.nulls;
    if (nulls != null) {
      for (int row = 0; row < size; row++) {
        if (nulls[row]) {
          return row;
        }
      }
    }
    return -1;
  }
}
