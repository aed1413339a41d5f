package dev.millrace.sql.sort;

/** One item of an ORDER BY. Where nulls go does not depend on the direction. */
public record SortColumn(int column, boolean descending, boolean nullsFirst) {
  /** With SQL's default here: a null is the lowest value. */
  public static SortColumn ascending(int column) {
    return new SortColumn(column, false, true);
  }

  public static SortColumn descending(int column) {
    return new SortColumn(column, true, false);
  }
}
