package dev.millrace.connectors.jdbc;

import dev.millrace.connectors.staging.Destination;
import dev.millrace.runtime.connector.Publisher;
import dev.millrace.runtime.connector.SinkContext;
import java.io.IOException;
import java.util.function.Supplier;

/**
 * A database as the end of a staging sink.
 *
 * @param purpose goes on from "Cannot"
 * @param usual the command to check when the job starts, before any row has come
 */
record JdbcDestination(
    Database database,
    String purpose,
    String markerTable,
    boolean skipsRefusedRows,
    Command usual,
    Supplier<Recorder> recorders)
    implements Destination {
  @Override
  public Recorder createRecorder(SinkContext context) throws IOException {
    if (context.subtask() == 0) {
      try (Link link = new Link(database, purpose, context.restartsOnFailure())) {
        link.call(
            connection -> {
              usual.check(connection, database.dialect);
              return Markers.open(connection, database.dialect, markerTable);
            });
      }
    }
    return recorders.get();
  }

  @Override
  public Courier createCourier(Publisher.Context context) {
    return new SegmentCourier(this, context);
  }
}
