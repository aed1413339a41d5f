package dev.millrace.api.table;

import dev.millrace.api.table.expressions.SqlText;

/** A query with the table that it fills. */
public final class TablePipeline {
  private final String path;
  private final Table query;

  TablePipeline(String path, Table query) {
    this.path = SqlText.path(path);
    this.query = query;
  }

  /** Returns when the job has finished. */
  public TableResult execute() {
    return query.environment().createStatementSet().add(this).execute();
  }

  public String explain() {
    return query.environment().createStatementSet().add(this).explain();
  }

  String sqlFor(TableEnvironment environment) {
    return "INSERT INTO " + path + "\n" + query.sqlFor(environment);
  }
}
