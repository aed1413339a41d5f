package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.table.expressions.SqlText;
import dev.millrace.api.types.Row;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table environment that turns streams into tables and back, within one job. */
public final class StreamTableEnvironment extends TableEnvironment {
  private StreamTableEnvironment(StreamExecutionEnvironment streams, EnvironmentSettings settings) {
    super(streams, settings);
  }

  public static StreamTableEnvironment create(StreamExecutionEnvironment streams) {
    return create(streams, EnvironmentSettings.inStreamingMode());
  }

  public static StreamTableEnvironment create(
      StreamExecutionEnvironment streams, EnvironmentSettings settings) {
    return new StreamTableEnvironment(streams, settings);
  }

  /**
   * Makes a column of each field of a row, tuple, record or POJO, and the column f0 of anything
   * else.
   */
  public <T> Table fromDataStream(DataStream<T> stream) {
    return fromDataStream(stream, Schema.derived());
  }

  /**
   * The metadata {@code rowtime} is each record's timestamp; {@code SOURCE_WATERMARK()} is the
   * stream's watermark.
   */
  public <T> Table fromDataStream(DataStream<T> stream, Schema schema) {
    return read(stream, schema, ChangelogMode.INSERT_ONLY);
  }

  public Table fromChangelogStream(DataStream<Row> changes) {
    return fromChangelogStream(changes, Schema.derived());
  }

  public Table fromChangelogStream(DataStream<Row> changes, Schema schema) {
    return read(changes, schema, ChangelogMode.ALL);
  }

  /** Upserts need a primary key in the schema. */
  public Table fromChangelogStream(DataStream<Row> changes, Schema schema, ChangelogMode mode) {
    return read(changes, schema, mode);
  }

  public <T> void createTemporaryView(String path, DataStream<T> stream) {
    createTemporaryView(path, fromDataStream(stream));
  }

  public <T> void createTemporaryView(String path, DataStream<T> stream, Schema schema) {
    createTemporaryView(path, fromDataStream(stream, schema));
  }

  /**
   * For a table that only appends. Its event-time column, if any, gives the records their
   * timestamps.
   */
  public DataStream<Row> toDataStream(Table table) {
    return write(table, null, List.of(), ChangelogMode.INSERT_ONLY);
  }

  /** Fills the fields of the class by name if all names match, and else by position. */
  public <T> DataStream<T> toDataStream(Table table, Class<T> type) {
    return toDataStream(table, type == Row.class ? null : DataTypes.of(type));
  }

  public <T> DataStream<T> toDataStream(Table table, @Nullable DataType type) {
    return write(table, type, List.of(), ChangelogMode.INSERT_ONLY);
  }

  public DataStream<Row> toChangelogStream(Table table) {
    return toChangelogStream(table, Schema.derived());
  }

  public DataStream<Row> toChangelogStream(Table table, Schema schema) {
    return toChangelogStream(table, schema, ChangelogMode.ALL);
  }

  /** Upserts go by the schema's primary key, or without one, by the query's own. */
  public DataStream<Row> toChangelogStream(Table table, Schema schema, ChangelogMode mode) {
    if (schema.watermark() != null
        || schema.columns().stream().anyMatch(column -> column.kind() != Schema.Kind.PHYSICAL)) {
      throw new RefusedException(
          "The schema of toChangelogStream() takes only physical columns and a key. Remove the rest.");
    }
    DataType type = null;
    if (!schema.columns().isEmpty()) {
      String fields =
          schema.columns().stream()
              .map(column -> SqlText.name(column.name()) + " " + column.definition())
              .collect(Collectors.joining(", "));
      type = DataTypes.of("ROW<" + fields + ">");
    }
    return write(table, type, schema.primaryKey(), mode);
  }

  @Override
  public StreamStatementSet createStatementSet() {
    return new StreamStatementSet(this);
  }

  private Table read(DataStream<?> stream, Schema schema, ChangelogMode mode) {
    if (stream.getExecutionEnvironment() != streams) {
      throw new RefusedException(
          "The stream belongs to another environment. Create the table environment from that one.");
    }
    return from(session.nameStream(stream.feeds(), schema, mode));
  }

  private <T> DataStream<T> write(
      Table table, @Nullable DataType type, List<String> key, ChangelogMode mode) {
    return new DataStream<>(
        streams, record(streams, session.planStream(table.sqlFor(this), type, key, mode)));
  }
}
