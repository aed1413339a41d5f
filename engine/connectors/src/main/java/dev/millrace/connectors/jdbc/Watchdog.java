package dev.millrace.connectors.jdbc;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Cuts a connection whose thread has been interrupted, or whose server has gone silent, since a
 * driver notices neither. A slow statement may take as long as it needs while the server still
 * answers new connections.
 */
final class Watchdog {
  private static final long TICK_MILLIS = 500;
  private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Connection connection;
  private final Database database;
  private final Thread thread = new Thread(this::watch, "jdbc-watchdog");
  private volatile @Nullable Thread caller;
  private volatile long heardAt;
  private volatile boolean cutOff;
  private volatile boolean closed;

  private Watchdog(Connection connection, Database database) {
    this.connection = connection;
    this.database = database;
  }

  static Watchdog over(Connection connection, Database database) {
    Watchdog watchdog = new Watchdog(connection, database);
    watchdog.thread.setDaemon(true);
    watchdog.thread.start();
    return watchdog;
  }

  <T> T run(Link.Work<T> work) throws SQLException, IOException {
    heardAt = System.nanoTime();
    caller = Thread.currentThread();
    try {
      return work.run(connection);
    } finally {
      caller = null;
    }
  }

  boolean hasCutOff() {
    return cutOff;
  }

  long silentSince() {
    return heardAt;
  }

  void close() {
    closed = true;
    thread.interrupt();
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(Watchdog.class).debug("The connection was broken already");
    }
  }

  private void watch() {
    try {
      while (!closed && !cutOff) {
        Thread.sleep(TICK_MILLIS);
        Thread waiting = caller;
        if (waiting != null && (waiting.isInterrupted() || isSilent())) {
          cutOff = true;
          connection.abort(Runnable::run);
        }
      }
    } catch (InterruptedException | SQLException e) {
      LoggerFactory.getLogger(Watchdog.class).debug("The connection has ended");
    }
  }

  private boolean isSilent() {
    long since = heardAt;
    if (System.nanoTime() - since < PROBE_NANOS) {
      return false;
    }
    try {
      database.connect().close();
    } catch (SQLException e) {
      if (Errors.isUnreachable(e)) {
        return caller != null && heardAt == since;
      }
    }
    heardAt = System.nanoTime();
    return false;
  }
}
