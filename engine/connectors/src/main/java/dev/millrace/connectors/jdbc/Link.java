package dev.millrace.connectors.jdbc;

import dev.millrace.api.MillraceException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread's connection to a database, which is made again after a passing failure. */
final class Link implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  /** Work that is safe to repeat from its start on a new connection. */
  @FunctionalInterface
  interface Work<T> {
    T run(Connection connection) throws SQLException, IOException;
  }

  private final Database database;
  private final String purpose;
  private final boolean restartsOnFailure;
  private @Nullable Watchdog watched;

  /**
   * @param purpose goes on from "Cannot", such as {@code read table orders}
   */
  Link(Database database, String purpose, boolean restartsOnFailure) {
    this.database = database;
    this.purpose = purpose;
    this.restartsOnFailure = restartsOnFailure;
  }

  /**
   * Waits for a database that is away. It gives up after a while if that puts the cause into the
   * job's status, or if the database has never answered.
   */
  <T> T call(Work<T> work) throws IOException {
    long firstFailure = 0;
    for (int failures = 0; ; failures++) {
      long attempt = System.nanoTime();
      try {
        T result = attempt(work);
        if (failures > 1) {
          LOG.info("{} answers again.", database);
        }
        return result;
      } catch (SQLException thrown) {
        SQLException error = Errors.unwrap(thrown);
        boolean silent = watched != null && watched.hasCutOff();
        long since = watched == null ? attempt : silent ? watched.silentSince() : System.nanoTime();
        close();
        firstFailure = failures == 0 ? since : firstFailure;
        boolean overdue = System.nanoTime() - firstFailure > database.patience.toNanos();
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException();
        }
        if (!(silent || Errors.mayPass(error))
            || (overdue && (restartsOnFailure || !database.hasAnswered()))) {
          throw failure(Errors.explain(error));
        }
        // The first failure may only mean that the server has closed an idle connection.
        if (failures == 1 && database.hasAnswered()) {
          LOG.warn("{} Trying again.", failure(Errors.text(error)).getMessage());
        }
        pause(Math.min(LONGEST_PAUSE_MILLIS, 200L * failures));
      }
    }
  }

  /** It has no cause, since a driver's exception may hold what the message hides. */
  MillraceException failure(String problem) {
    return new MillraceException(
        "Cannot %s in %s: %s".formatted(purpose, database, database.withoutSecrets(problem)));
  }

  /** Ends any open transaction. The next call connects anew. */
  @Override
  public void close() {
    if (watched != null) {
      watched.close();
      watched = null;
    }
  }

  private <T> T attempt(Work<T> work) throws SQLException, IOException {
    if (watched == null) {
      watched = Watchdog.over(database.connect(), database);
    }
    try {
      return watched.run(work);
    } catch (Mismatch e) {
      close();
      throw failure(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
