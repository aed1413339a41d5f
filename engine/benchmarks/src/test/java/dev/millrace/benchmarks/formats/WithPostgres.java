package dev.millrace.benchmarks.formats;

import dev.millrace.testservers.Postgres;
import java.util.List;

/** Runs a command beside a PostgreSQL server that has the tables of {@code FormatJobs}. */
public final class WithPostgres {
  private WithPostgres() {}

  /** The command finds the server in the variable JDBC_URL. */
  public static void main(String[] command) throws Exception {
    int status;
    try (Postgres server = Postgres.start()) {
      server.execute(
          "CREATE TABLE dimension AS SELECT n::bigint AS id, 'page' || n AS url FROM generate_series(0, 99999) n",
          "ALTER TABLE dimension ADD PRIMARY KEY (id)",
          "ANALYZE dimension");
      for (String owner : List.of("flink", "millrace")) {
        server.execute(
            "CREATE TABLE %s_few (id bigint, bidder int, price numeric(10, 2), rate float8, channel text, url text, won boolean, placed timestamp)"
                .formatted(owner),
            "CREATE TABLE %1$s_many (LIKE %1$s_few)".formatted(owner),
            "CREATE TABLE %s_types (flag boolean, s smallint, l bigint, f real, d float8, m numeric(10, 2), wide numeric, txt text, bin bytea, dt date, tm time, ts timestamp)"
                .formatted(owner));
      }
      ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
      builder
          .environment()
          .put(
              "JDBC_URL",
              server.url() + "?user=" + Postgres.USER + "&password=" + Postgres.PASSWORD);
      status = builder.start().waitFor();
    }
    System.exit(status);
  }
}
