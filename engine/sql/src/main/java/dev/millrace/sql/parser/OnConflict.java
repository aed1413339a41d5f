package dev.millrace.sql.parser;

/** What an INSERT does when several rows have one primary key. */
public enum OnConflict {
  /** The table shows the newest. */
  DEDUPLICATE,
  /** The table shows the oldest. */
  NOTHING,
  /** The job fails. */
  ERROR
}
