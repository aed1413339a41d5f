package dev.millrace.testservers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.opentest4j.TestAbortedException;

/** A real MariaDB server, from Debian's package. Its URL is one of MySQL. */
public final class MariaDb extends DatabaseServer {
  private static final String SERVER = "/usr/sbin/mariadbd";

  private MariaDb(String host) throws IOException {
    super(host);
  }

  /** Starts one on loopback, or skips the test if MariaDB is not installed. */
  public static MariaDb start() {
    return start("127.0.0.1");
  }

  public static MariaDb start(String host) {
    if (!Files.isExecutable(Path.of(SERVER))) {
      throw new TestAbortedException("Skipped: MariaDB is not installed. Run .ci/install-servers.");
    }
    try {
      MariaDb server = new MariaDb(host);
      Files.writeString(
          server.folder.resolve("setup.sql"),
          """
          CREATE DATABASE IF NOT EXISTS %s CHARACTER SET utf8mb4;
          DELETE FROM mysql.global_priv WHERE User = '';
          FLUSH PRIVILEGES;
          GRANT ALL ON *.* TO '%s'@'%%' IDENTIFIED BY '%s' WITH GRANT OPTION;
          """
              .formatted(DATABASE, USER, PASSWORD));
      server.prepare(server.command("/usr/bin/mariadb-install-db", "--skip-test-db"));
      server.restart();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String url() {
    return "jdbc:mysql://" + host + ":" + port + "/" + DATABASE;
  }

  @Override
  List<String> command() {
    return command(
        SERVER,
        "--bind-address=" + host,
        "--port=" + port,
        "--socket=" + folder.resolve("socket"),
        "--init-file=" + folder.resolve("setup.sql"));
  }

  @Override
  String stopSignal() {
    return "TERM";
  }

  private List<String> command(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--skip-name-resolve",
                "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=2"));
    if (IS_ROOT) {
      command.add("--user=root");
    }
    command.addAll(List.of(arguments));
    return command;
  }
}
