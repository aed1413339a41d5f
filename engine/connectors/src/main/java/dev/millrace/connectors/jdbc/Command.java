package dev.millrace.connectors.jdbc;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A statement whose rows of parameters wait in a segment. A segment is a run of sections, each a
 * command and then its rows, so it needs nothing of the job that wrote it.
 *
 * @param subject the table's name; for a user's own statement, its text
 */
record Command(Verb verb, String subject, List<String> columns, List<String> key) {
  /** Bad syntax, and a missing table or column. */
  private static final Set<String> MISTAKES = Set.of("42601", "42P01", "42703", "42S02", "42S22");

  /** Stored by name. */
  enum Verb {
    INSERT,
    UPSERT,
    DELETE,
    CUSTOM
  }

  /** The rows of neighbouring sections with one command. */
  record Run(Command command, List<Bytes> rows) {}

  /** Begins a section. So many rows must follow, each after its length. */
  void begin(int rows, ByteWriter out) {
    Parameters.writeAll(List.of(verb.name(), subject), out);
    Parameters.writeAll(columns, out);
    Parameters.writeAll(key, out);
    out.writeVarLong(rows);
  }

  static List<Run> read(byte[] segment) {
    List<Run> runs = new ArrayList<>();
    for (ByteReader in = ByteReader.of(segment); in.remaining() > 0; ) {
      List<String> head = strings(in);
      Command command =
          new Command(Verb.valueOf(head.get(0)), head.get(1), strings(in), strings(in));
      if (runs.isEmpty() || !runs.get(runs.size() - 1).command.equals(command)) {
        runs.add(new Run(command, new ArrayList<>()));
      }
      List<Bytes> rows = runs.get(runs.size() - 1).rows;
      for (int left = in.readVarInt(); left > 0; left--) {
        int length = in.readVarInt();
        rows.add(new Bytes(segment, in.skip(length), length));
      }
    }
    return runs;
  }

  /** Finds a mistake before rows have been stored with it. */
  void check(Connection connection, Dialect dialect) throws SQLException {
    String sql = sql(connection, dialect);
    try {
      if (verb == Verb.CUSTOM) {
        compile(connection, dialect, sql);
      }
    } catch (SQLException e) {
      // Any other complaint may come only of the parameters having no types yet.
      if (Errors.mayPass(e) || MISTAKES.contains(Errors.state(e))) {
        throw e;
      }
    }
  }

  private static void compile(Connection connection, Dialect dialect, String sql)
      throws SQLException {
    boolean mysql = dialect == Dialect.MYSQL;
    try (PreparedStatement statement =
            connection.prepareStatement(mysql ? "SET @millrace = ?" : sql);
        java.sql.Statement plain = connection.createStatement()) {
      if (mysql) {
        statement.setString(1, sql);
        statement.execute();
        plain.execute("PREPARE millrace FROM @millrace");
      } else {
        statement.getParameterMetaData();
      }
    }
  }

  /** Also checks that the table is there and can take it. */
  String sql(Connection connection, Dialect dialect) throws SQLException {
    if (verb == Verb.CUSTOM) {
      return subject;
    }
    RemoteTable table = RemoteTable.require(connection, dialect, subject);
    List<String> quotedKey = table.quotedColumns(key);
    if (verb == Verb.DELETE) {
      return "DELETE FROM %s WHERE %s = ?"
          .formatted(table.quoted(), String.join(" = ? AND ", quotedKey));
    }
    if (dialect == Dialect.MYSQL) {
      checkInMysql(connection, table);
    }
    List<String> names = table.quotedColumns(columns);
    String insert =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(table.quoted(), String.join(", ", names), Dialect.join(names, it -> "?"));
    List<String> updated = names.stream().filter(name -> !quotedKey.contains(name)).toList();
    return verb == Verb.INSERT ? insert : insert + dialect.onConflict(quotedKey, updated);
  }

  /** In both cases MySQL would take the rows, and double them. */
  private void checkInMysql(Connection connection, RemoteTable table) throws SQLException {
    List<String> names = key.stream().map(name -> table.column(name).name()).toList();
    if (verb == Verb.UPSERT && table.uniqueKeys().values().stream().noneMatch(names::containsAll)) {
      throw new Mismatch(
          "%s has no primary key or unique index on (%s), which upserts need. Add one."
              .formatted(table.quoted(), String.join(", ", names)));
    }
    if (verb == Verb.INSERT) {
      try (java.sql.Statement show = connection.createStatement();
          ResultSet definition = show.executeQuery("SHOW CREATE TABLE " + table.quoted())) {
        if (definition.next()
            && Pattern.compile("\n\\) ENGINE=(MyISAM|Aria|MEMORY|CSV|ARCHIVE)")
                .matcher(definition.getString(2))
                .find()) {
          throw new Mismatch(
              "%s has no transactions, so a recovery could double its rows. Alter it to ENGINE=InnoDB."
                  .formatted(table.quoted()));
        }
      }
    }
  }

  private static List<String> strings(ByteReader in) {
    return Parameters.readAll(in).stream().map(Object::toString).toList();
  }
}
