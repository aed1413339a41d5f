package dev.millrace.testservers;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database in a child process. It keeps its port and its data across restarts. */
public abstract class DatabaseServer implements AutoCloseable {
  public static final String USER = "tester";
  public static final String PASSWORD = "right-s3cret";
  public static final String DATABASE = "shop";

  static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  final String host;
  final int port;
  final Path folder;
  private @Nullable Process process;

  DatabaseServer(String host) throws IOException {
    this.host = host;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(host))) {
      this.port = free.getLocalPort();
    }
    this.folder = Files.createTempDirectory("database-");
    // The server may run as another user.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  /** The JDBC URL of {@link #DATABASE}, without a user. */
  public abstract String url();

  abstract List<String> command();

  /** The signal that ends the server without waiting for its clients. */
  abstract String stopSignal();

  /** A connection that the caller must close. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(
        url().replace("jdbc:mysql:", "jdbc:mariadb:"), USER, PASSWORD);
  }

  public void execute(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The rows of a query, each with {@code |} between its values. */
  public List<String> query(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(String.valueOf(result.getString(i)));
        }
        rows.add(String.join("|", values));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public synchronized void stop() {
    if (process != null) {
      signal(stopSignal());
      process.onExit().join();
      process = null;
    }
  }

  /** Stops the server and all its children from running, or lets them go on. */
  public synchronized void freeze(boolean frozen) {
    signal(frozen ? "STOP" : "CONT");
    requireNonNull(process)
        .descendants()
        .forEach(child -> signal(frozen ? "STOP" : "CONT", child.pid()));
  }

  /** Stops the server if it runs, and returns once it answers again. */
  public synchronized void restart() {
    stop();
    try {
      process = launch(command());
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!answers()) {
        if (!process.isAlive() || System.nanoTime() > deadline) {
          throw new IllegalStateException("The database did not start: " + log());
        }
        Thread.sleep(50);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("The database did not start", e);
    }
  }

  /** Stops the server and deletes its data. */
  @Override
  public void close() {
    stop();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command that prepares the data. */
  void prepare(List<String> command) throws IOException {
    if (launch(command).onExit().join().exitValue() != 0) {
      throw new IllegalStateException(command + " failed: " + log());
    }
  }

  private Process launch(List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  private boolean answers() {
    try {
      connect().close();
      return true;
    } catch (SQLException notYet) {
      return false;
    }
  }

  private void signal(String name) {
    signal(name, requireNonNull(process).pid());
  }

  private static void signal(String name, long pid) {
    try {
      new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
