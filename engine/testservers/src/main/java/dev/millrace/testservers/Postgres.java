package dev.millrace.testservers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** A real PostgreSQL server, from Debian's package. */
public final class Postgres extends DatabaseServer {
  private final Path programs;

  private Postgres(String host, Path programs) throws IOException {
    super(host);
    this.programs = programs;
  }

  /** Starts one on loopback, or skips the test if PostgreSQL is not installed. */
  public static Postgres start() {
    return start("127.0.0.1");
  }

  public static Postgres start(String host) {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    Optional<Path> programs =
        Stream.of(versions == null ? new File[0] : versions)
            .map(version -> version.toPath().resolve("bin"))
            .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
            .max(Comparator.naturalOrder());
    if (programs.isEmpty()) {
      throw new TestAbortedException(
          "Skipped: PostgreSQL is not installed. Run .ci/install-servers.");
    }
    try {
      Postgres server = new Postgres(host, programs.orElseThrow());
      server.initialize();
      server.restart();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String url() {
    return "jdbc:postgresql://" + host + ":" + port + "/" + DATABASE;
  }

  @Override
  List<String> command() {
    return command(
        "postgres", "-D", "data", "-h", host, "-p", String.valueOf(port), "-k", "", "-F");
  }

  @Override
  String stopSignal() {
    return "INT";
  }

  private void initialize() throws IOException {
    Files.writeString(folder.resolve("password"), PASSWORD);
    Files.writeString(folder.resolve("hosts"), "host all all all scram-sha-256\n");
    Files.writeString(folder.resolve("setup.sql"), "CREATE DATABASE " + DATABASE + "\n");
    prepare(
        command(
            "initdb",
            "-D",
            "data",
            "-U",
            USER,
            "--pwfile=password",
            "--no-sync",
            "--no-locale",
            "-E",
            "UTF8",
            "-A",
            "scram-sha-256"));
    Files.write(folder.resolve("data/pg_hba.conf"), Files.readAllBytes(folder.resolve("hosts")));
    List<String> setup = new ArrayList<>(List.of("sh", "-c", "\"$@\" < setup.sql", "sh"));
    setup.addAll(command("postgres", "--single", "-F", "-D", "data", "postgres"));
    prepare(setup);
  }

  /** PostgreSQL refuses to run as root. */
  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return command;
  }
}
