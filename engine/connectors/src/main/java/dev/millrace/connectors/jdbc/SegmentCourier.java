package dev.millrace.connectors.jdbc;

import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.staging.Destination;
import dev.millrace.connectors.staging.Segment;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.Publisher;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each segment in one transaction with its marker. */
final class SegmentCourier implements Destination.Courier {
  static final String SKIP_OPTION = "sink.skip-refused-rows";

  private static final Logger LOG = LoggerFactory.getLogger(SegmentCourier.class);
  private static final int ROWS_AT_ONCE = 1024;
  private static final int MOST_WARNINGS = 100;

  /** What lasts as long as a connection. */
  private record Session(Connection connection, Markers markers, Map<Command, String> statements) {}

  private final JdbcDestination destination;
  private final Dialect dialect;
  private final Storage storage;
  private final Link link;
  private final ByteReader reader = new ByteReader();
  private @Nullable Session session;
  private long skipped;

  SegmentCourier(JdbcDestination destination, Publisher.Context context) {
    this.destination = destination;
    this.dialect = destination.database().dialect;
    this.storage = context.storage();
    this.link =
        new Link(destination.database(), destination.purpose(), context.restartsOnFailure());
  }

  @Override
  public void deliver(Segment segment) throws IOException {
    link.call(
        connection -> {
          Session open = session(connection);
          try {
            return transact(open, segment, false);
          } catch (SQLException e) {
            if (!Errors.refusesRow(Errors.unwrap(e))) {
              throw e;
            }
            connection.rollback();
            return transact(open, segment, true);
          }
        });
  }

  @Override
  public void close() {
    link.close();
  }

  private Session session(Connection connection) throws SQLException {
    if (session == null || session.connection != connection) {
      Markers markers = Markers.open(connection, dialect, destination.markerTable());
      connection.setAutoCommit(false);
      session = new Session(connection, markers, new HashMap<>());
    }
    return session;
  }

  /** A careful attempt finds the very rows that are refused. Returns whether it wrote anything. */
  private boolean transact(Session open, Segment segment, boolean careful)
      throws SQLException, IOException {
    Connection connection = open.connection;
    try (java.sql.Statement setting = connection.createStatement()) {
      setting.execute(dialect.beforeWrite());
    }
    if (!open.markers.advanceTo(segment)) {
      connection.rollback();
      return false;
    }
    for (Command.Run run : Command.read(segment.content(storage))) {
      String sql = open.statements.get(run.command());
      if (sql == null) {
        sql = run.command().sql(connection, dialect);
        open.statements.put(run.command(), sql);
      }
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int from = 0; from < run.rows().size(); from += ROWS_AT_ONCE) {
          List<Bytes> rows =
              run.rows().subList(from, Math.min(run.rows().size(), from + ROWS_AT_ONCE));
          if (careful) {
            writeCarefully(connection, statement, rows);
          } else {
            write(statement, rows);
          }
        }
      }
    }
    connection.commit();
    return true;
  }

  private void write(PreparedStatement statement, List<Bytes> rows) throws SQLException {
    for (Bytes row : rows) {
      reader.point(row.array(), row.offset(), row.length());
      for (int index = 1; reader.remaining() > 0; index++) {
        Parameters.bind(statement, index, Parameters.read(reader));
      }
      statement.addBatch();
    }
    statement.executeBatch();
  }

  /** Halves the rows, which also parts two that only the database takes for the same key. */
  private void writeCarefully(Connection connection, PreparedStatement statement, List<Bytes> rows)
      throws SQLException {
    Savepoint before = connection.setSavepoint();
    try {
      write(statement, rows);
    } catch (SQLException thrown) {
      SQLException error = Errors.unwrap(thrown);
      if (!Errors.refusesRow(error)) {
        throw thrown;
      }
      statement.clearBatch();
      connection.rollback(before);
      if (rows.size() == 1) {
        refuse(rows.get(0), error);
      } else {
        writeCarefully(connection, statement, rows.subList(0, rows.size() / 2));
        writeCarefully(connection, statement, rows.subList(rows.size() / 2, rows.size()));
      }
    }
    connection.releaseSavepoint(before);
  }

  private void refuse(Bytes row, SQLException error) {
    List<String> values = new ArrayList<>();
    reader.point(row.array(), row.offset(), row.length());
    while (reader.remaining() > 0 && values.size() < 5) {
      Object value = Parameters.read(reader);
      values.add(
          value instanceof Parameters.Null
              ? "NULL"
              : value instanceof byte[]
                  ? "bytes"
                  : MalformedRecordException.excerpt(value.toString()));
    }
    String problem =
        "The row (%s%s) is refused: %s"
            .formatted(
                String.join(", ", values),
                reader.remaining() > 0 ? ", ..." : "",
                Errors.text(error));
    if (!destination.skipsRefusedRows()) {
      throw new Mismatch(
          "%s It waits in the checkpoint. Alter the table to take it, or to drop such rows %s."
              .formatted(
                  problem,
                  destination.usual().verb() == Command.Verb.CUSTOM
                      ? "build the sink withRefusedRowsSkipped()"
                      : "set '" + SKIP_OPTION + "' = 'true'"));
    }
    if (++skipped <= MOST_WARNINGS || Long.bitCount(skipped) == 1) {
      LOG.warn("{} Skipped; that makes {}.", link.failure(problem).getMessage(), skipped);
    }
  }
}
