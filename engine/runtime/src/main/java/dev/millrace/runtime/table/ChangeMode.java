package dev.millrace.runtime.table;

/** The kinds of change in a stream of rows. */
public enum ChangeMode {
  /** Only inserts. */
  APPEND,
  /** Inserts, updates and deletes by primary key, with no UPDATE_BEFORE. */
  UPSERT,
  /** Every row that goes is retracted in full. */
  RETRACT
}
