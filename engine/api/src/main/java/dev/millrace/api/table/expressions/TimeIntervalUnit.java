package dev.millrace.api.table.expressions;

/** A part of a date or time. */
public enum TimeIntervalUnit {
  YEAR,
  QUARTER,
  MONTH,
  WEEK,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  MILLISECOND
}
