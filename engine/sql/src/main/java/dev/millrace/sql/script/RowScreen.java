package dev.millrace.sql.script;

import java.util.List;

/** A job's standard output that takes the result of a bare SELECT as rows instead of text. */
public interface RowScreen {
  /** Called once, before any row. */
  void columns(List<String> names);

  /** Takes a row with its kind of {@link dev.millrace.runtime.row.Change}. */
  void change(byte kind, List<String> cells);
}
