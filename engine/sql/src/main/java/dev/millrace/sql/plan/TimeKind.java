package dev.millrace.sql.plan;

/** Whether a column is a time attribute, and of which clock. */
public enum TimeKind {
  NONE,
  /** The stream's watermarks speak of this column. */
  EVENT,
  PROCESSING
}
