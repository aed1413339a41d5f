package dev.millrace.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.jdbc.RemoteColumn.Family;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.table.TableLookup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up many keys with each statement. An integer key goes into an IN list. Any other has a
 * SELECT of its own in a UNION, so that the database's collation says which rows it matches.
 */
final class KeyFinder implements TableLookup.Finder {
  private static final int KEYS_IN_LIST = 1024;
  private static final int KEYS_IN_UNION = 64;

  /** The text is no value of the column's type, or is beyond its character set. */
  private static final Set<String> FOREIGN_KEY_STATES =
      Set.of("22P02", "22021", "22P05", "22007", "22008");

  private static final Set<Integer> FOREIGN_KEY_MYSQL_CODES = Set.of(1267, 1270, 1271, 3988);

  /** What lasts as long as a connection. */
  private record Prepared(
      Connection connection,
      RemoteTable table,
      ResultRows rows,
      boolean listed,
      Map<Integer, PreparedStatement> bySize) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Found(RowBatch rows, int[] keys) {}

  private final JdbcTable table;
  private final List<Field> fields;
  private final List<String> keyNames;
  private final List<DataType> keyTypes;
  private final Link link;
  private @Nullable Prepared prepared;

  KeyFinder(
      JdbcTable table, int[] columns, int[] keys, List<DataType> keyTypes, SubtaskContext context) {
    this.table = table;
    this.fields = table.fields(columns);
    this.keyNames = table.fields(keys).stream().map(Field::name).toList();
    this.keyTypes = keyTypes;
    this.link = table.link("look up", context.restartsOnFailure());
    try {
      // So that a mistake shows before the first row has come.
      link.call(this::prepare);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void find(RowBatch keys, TableLookup.Matches matches) throws IOException {
    List<Found> all =
        link.call(
            connection -> {
              Prepared ready = prepare(connection);
              List<Found> found = new ArrayList<>();
              int step = ready.listed ? KEYS_IN_LIST : KEYS_IN_UNION;
              for (int from = 0; from < keys.size(); from += step) {
                ask(ready, keys, from, Math.min(step, keys.size() - from), found);
              }
              return found;
            });
    all.forEach(found -> matches.add(found.rows, found.keys));
  }

  @Override
  public void close() {
    link.close();
  }

  private Prepared prepare(Connection connection) throws SQLException {
    if (prepared == null || prepared.connection != connection) {
      RemoteTable remote =
          RemoteTable.require(connection, table.database.dialect, table.remoteName);
      List<RemoteColumn> key = keyNames.stream().map(remote::column).toList();
      prepared =
          new Prepared(
              connection,
              remote,
              new ResultRows(fields, remote, table.database.dialect),
              key.size() == 1
                  && key.get(0).family() == Family.INTEGER
                  && Parameters.isInteger(keyTypes.get(0)),
              new HashMap<>());
    }
    return prepared;
  }

  private void ask(Prepared ready, RowBatch keys, int from, int count, List<Found> found)
      throws SQLException {
    // Few sizes, so that few statements are planned. The last key fills the rest.
    int size = count == 1 ? 1 : Integer.highestOneBit(count - 1) << 1;
    PreparedStatement query = statement(ready, size);
    Map<Long, Integer> owners = new HashMap<>();
    int parameter = 0;
    for (int i = 0; i < size; i++) {
      int row = from + Math.min(i, count - 1);
      owners.put(ready.listed ? keys.longs(0)[row] : row - from, row);
      for (int part = 0; part < keyTypes.size(); part++) {
        Object value = requireNonNull(keys.column(part).get(row));
        Parameters.bind(query, ++parameter, Parameters.toJdbc(value, keyTypes.get(part)));
      }
    }
    try (ResultSet result = query.executeQuery()) {
      IntStream.Builder rows = IntStream.builder();
      while (result.next()) {
        Integer owner = owners.get(result.getLong(fields.size() + 1));
        if (owner != null) {
          ready.rows.add(result);
          rows.add(owner);
        }
      }
      found.add(new Found(ready.rows.rows().build(), rows.build().toArray()));
    } catch (SQLException e) {
      if (!FOREIGN_KEY_STATES.contains(Errors.state(e))
          && !FOREIGN_KEY_MYSQL_CODES.contains(e.getErrorCode())) {
        throw e;
      }
      // A key that the column cannot hold has no row, but the others may.
      for (int i = 0; count > 1 && i < count; i++) {
        ask(ready, keys, from + i, 1, found);
      }
    }
  }

  private PreparedStatement statement(Prepared ready, int size) throws SQLException {
    PreparedStatement statement = ready.bySize.get(size);
    if (statement == null) {
      List<String> key = ready.table.quotedColumns(keyNames);
      String select =
          "SELECT "
              + ready.rows.selected().stream().map(it -> it + ", ").collect(Collectors.joining());
      String from = " FROM " + ready.table.quoted() + " WHERE ";
      String equal = String.join(" = ? AND ", key) + " = ?";
      statement =
          ready.connection.prepareStatement(
              ready.listed
                  ? select
                      + key.get(0)
                      + from
                      + key.get(0)
                      + " IN (?"
                      + ", ?".repeat(size - 1)
                      + ")"
                  : IntStream.range(0, size)
                      .mapToObj(i -> select + i + from + equal)
                      .collect(Collectors.joining(" UNION ALL ")));
      ready.bySize.put(size, statement);
    }
    return statement;
  }
}
