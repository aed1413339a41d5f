package dev.millrace.connectors.jdbc;

import dev.millrace.connectors.staging.Segment;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * The table that says how far each writer's output has been published. A writer has one row, which
 * changes in the transaction of each segment. Its lock makes two publishers take turns.
 */
final class Markers {
  static final String OPTION = "sink.marker-table";
  static final String DEFAULT_TABLE = "millrace_markers";

  private final Connection connection;
  private final Dialect dialect;
  private final String table;

  private Markers(Connection connection, Dialect dialect, String table) {
    this.connection = connection;
    this.dialect = dialect;
    this.table = table;
  }

  /** Creates the table if it is missing. No transaction may be open. */
  static Markers open(Connection connection, Dialect dialect, String name) throws SQLException {
    RemoteTable found = RemoteTable.find(connection, dialect, name);
    String table = found == null ? RemoteTable.quote(dialect, name) : found.quoted();
    if (found == null) {
      String create =
          "CREATE TABLE %s (writer VARCHAR(100) PRIMARY KEY, claim BIGINT NOT NULL, piece BIGINT NOT NULL)%s"
              .formatted(table, dialect == Dialect.MYSQL ? " ENGINE=InnoDB" : "");
      try (java.sql.Statement statement = connection.createStatement()) {
        statement.execute(create);
      } catch (SQLException e) {
        if (Errors.mayPass(e)) {
          throw e;
        }
        // Another writer may have been faster.
        if (RemoteTable.find(connection, dialect, name) == null) {
          throw new Mismatch(
              ("The table that records what has been written is missing, and cannot be created: %s"
                      + " Name another in '%s', or run this and let the user select, insert and"
                      + " update there: %s")
                  .formatted(Errors.text(e), OPTION, create));
        }
      }
    }
    return new Markers(connection, dialect, table);
  }

  /**
   * Locks the writer's row and moves it to the segment, as part of the open transaction. Returns
   * false if the segment has been published.
   */
  boolean advanceTo(Segment segment) throws SQLException {
    String writer = segment.stream();
    update(
        "INSERT INTO %s (writer, claim, piece) VALUES (?, 0, 0)".formatted(table)
            + dialect.onConflict(List.of("writer"), List.of()),
        List.of(writer));
    long claim;
    long piece;
    try (PreparedStatement select =
        connection.prepareStatement(
            "SELECT claim, piece FROM %s WHERE writer = ? FOR UPDATE".formatted(table))) {
      select.setString(1, writer);
      ResultSet row = select.executeQuery();
      boolean found = row.next();
      claim = found ? row.getLong(1) : 0;
      piece = found ? row.getLong(2) : 0;
    }
    if (segment.isCoveredBy(claim, piece)) {
      return false;
    }
    if (segment.sequence() > 1 && (claim != segment.claim() || piece != segment.sequence() - 1)) {
      throw new Mismatch(
          ("%s no longer shows the rows that this job has written, so they may be lost. Was the"
                  + " database restored or replaced? Start the job afresh, or to go on regardless"
                  + " put the row ('%s', %d, %d) there.")
              .formatted(table, writer, segment.claim(), segment.sequence() - 1));
    }
    update(
        "UPDATE %s SET claim = ?, piece = ? WHERE writer = ?".formatted(table),
        List.of(segment.claim(), segment.sequence(), writer));
    return true;
  }

  private void update(String sql, List<Object> values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      Parameters.bindAll(statement, values);
      statement.executeUpdate();
    }
  }
}
