package dev.millrace.connectors.jdbc;

import dev.millrace.runtime.util.Suggestions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the database's catalog describes it. Statements are made of these names, so
 * what the user typed is only ever looked up.
 *
 * @param uniqueKeys the columns of each unique index, by the index's name
 */
record RemoteTable(
    String quoted, List<RemoteColumn> columns, Map<String, List<String>> uniqueKeys) {
  private static final String PRIMARY = "PRIMARY";
  private static final String PART = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|[^.]++";
  private static final Pattern PARTS = Pattern.compile(PART);
  private static final int NO_SUCH_TABLE = 1146;

  private static final String POSTGRESQL_COLUMNS =
      """
      SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";

  // A parent's key does not hold across the tables that inherit from it.
  private static final String POSTGRESQL_KEY =
      """
      SELECT a.attname FROM pg_constraint k
      JOIN pg_class c ON c.oid = k.conrelid AND (c.relkind = 'p' OR NOT c.relhassubclass)
      JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)
      WHERE k.conrelid = to_regclass(?) AND k.contype = 'p'
      ORDER BY array_position(k.conkey, a.attnum)""";

  static RemoteTable require(Connection connection, Dialect dialect, String name)
      throws SQLException {
    RemoteTable table = find(connection, dialect, name);
    if (table == null) {
      throw new Mismatch(
          "There is no table or view named '%s'. Create it, or correct 'table-name'."
              .formatted(name));
    }
    return table;
  }

  static @Nullable RemoteTable find(Connection connection, Dialect dialect, String name)
      throws SQLException {
    if (dialect == Dialect.MYSQL) {
      return findInMysql(connection, quote(dialect, name));
    }
    RemoteTable folded = findInPostgresql(connection, quote(dialect, name));
    return folded != null ? folded : findInPostgresql(connection, quote(dialect, name, false));
  }

  /**
   * The name with each part in quotes. As in its SQL, PostgreSQL's bare parts are in lower case.
   */
  static String quote(Dialect dialect, String name) {
    return quote(dialect, name, dialect == Dialect.POSTGRESQL);
  }

  /** The column of that name, or else of that name in another letter case. */
  RemoteColumn column(String name) {
    return Stream.concat(
            columns.stream().filter(column -> column.name().equals(name)),
            columns.stream().filter(column -> column.name().equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow(
            () -> {
              List<String> names = columns.stream().map(RemoteColumn::name).toList();
              return new Mismatch(
                  "%s has no column '%s'.%s It has %s."
                      .formatted(
                          quoted,
                          name,
                          Suggestions.didYouMean(name, names),
                          String.join(", ", names)));
            });
  }

  List<String> quotedColumns(List<String> names) {
    return names.stream().map(name -> column(name).quoted()).toList();
  }

  List<String> primaryKey() {
    return uniqueKeys.getOrDefault(PRIMARY, List.of());
  }

  private static String quote(Dialect dialect, String name, boolean folds) {
    return PARTS
        .matcher(name.strip())
        .results()
        .map(
            found -> {
              String part = found.group();
              String mark = part.substring(0, 1);
              if (part.length() > 2 && "\"`".contains(mark) && part.endsWith(mark)) {
                return part.substring(1, part.length() - 1).replace(mark + mark, mark);
              }
              return folds ? part.toLowerCase(Locale.ROOT) : part;
            })
        .map(dialect::quote)
        .collect(Collectors.joining("."));
  }

  private static @Nullable RemoteTable findInPostgresql(Connection connection, String quoted)
      throws SQLException {
    List<RemoteColumn> columns = new ArrayList<>();
    List<String> key = new ArrayList<>();
    try (PreparedStatement ofColumns = connection.prepareStatement(POSTGRESQL_COLUMNS);
        PreparedStatement ofKey = connection.prepareStatement(POSTGRESQL_KEY)) {
      ofColumns.setString(1, quoted);
      for (ResultSet found = ofColumns.executeQuery(); found.next(); ) {
        columns.add(RemoteColumn.of(Dialect.POSTGRESQL, found.getString(1), found.getString(2)));
      }
      ofKey.setString(1, quoted);
      for (ResultSet found = ofKey.executeQuery(); found.next(); ) {
        key.add(found.getString(1));
      }
    }
    return columns.isEmpty() ? null : new RemoteTable(quoted, columns, Map.of(PRIMARY, key));
  }

  private static @Nullable RemoteTable findInMysql(Connection connection, String quoted)
      throws SQLException {
    List<RemoteColumn> columns = new ArrayList<>();
    Map<String, List<String>> keys = new HashMap<>();
    try (java.sql.Statement show = connection.createStatement()) {
      show.setEscapeProcessing(false);
      for (ResultSet found = show.executeQuery("SHOW COLUMNS FROM " + quoted); found.next(); ) {
        columns.add(RemoteColumn.of(Dialect.MYSQL, found.getString(1), found.getString(2)));
      }
      for (ResultSet found = show.executeQuery("SHOW KEYS FROM " + quoted); found.next(); ) {
        if (found.getInt("Non_unique") == 0) {
          keys.computeIfAbsent(found.getString("Key_name"), index -> new ArrayList<>())
              .add(String.valueOf(found.getString("Column_name")));
        }
      }
    } catch (SQLException e) {
      if (e.getErrorCode() == NO_SUCH_TABLE) {
        return null;
      }
      throw e;
    }
    return new RemoteTable(quoted, columns, keys);
  }
}
