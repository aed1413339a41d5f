package dev.millrace.api.connector.jdbc;

import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Sets a statement's parameters from a record. It may call nothing else on the statement. */
@FunctionalInterface
public interface JdbcStatementBuilder<T> extends Serializable {
  void accept(PreparedStatement statement, T record) throws SQLException;
}
