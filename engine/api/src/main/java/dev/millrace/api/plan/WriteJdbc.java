package dev.millrace.api.plan;

import dev.millrace.api.connector.jdbc.JdbcConnectionOptions;
import dev.millrace.api.connector.jdbc.JdbcStatementBuilder;
import org.jspecify.annotations.Nullable;

/** Runs a statement for each record, exactly once. */
public record WriteJdbc(
    String sql,
    JdbcStatementBuilder<?> builder,
    JdbcConnectionOptions connection,
    @Nullable String markerTable,
    boolean skipsRefusedRows)
    implements Operation {
  @Override
  public String name() {
    return "JDBC Sink";
  }

  @Override
  public Object identity() {
    return sql;
  }
}
