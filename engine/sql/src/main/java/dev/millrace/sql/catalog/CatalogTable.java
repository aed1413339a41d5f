package dev.millrace.sql.catalog;

import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.sql.parser.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as CREATE TABLE declared it.
 *
 * @param primaryKey names of physical columns; empty if there is no key
 */
public record CatalogTable(
    TablePath path,
    List<Column> columns,
    @Nullable Watermark watermark,
    List<String> primaryKey,
    List<String> partitionKeys,
    TableOptions tableOptions,
    @Nullable String comment,
    Place place) {
  public static final String IDLE_TIMEOUT = "scan.watermark.idle-timeout";

  public static final String DEAD_LETTER_TABLE = "dead-letter.table";

  /** The same for every connector. Those after the idle time-out only tune Flink. */
  private static final List<String> PLANNER_OPTIONS =
      List.of(
          "connector",
          "scan.parallelism",
          "sink.parallelism",
          DEAD_LETTER_TABLE,
          IDLE_TIMEOUT,
          "scan.watermark.emit.strategy",
          "scan.watermark.alignment.group",
          "scan.watermark.alignment.max-drift",
          "scan.watermark.alignment.update-interval");

  /** The name for messages, plans and state ids. */
  public String name() {
    return path.toString();
  }

  /** The WITH clause with variables resolved. It may hold secrets. */
  public Map<String, String> options() {
    return tableOptions.values();
  }

  public List<Field> physicalColumns() {
    return columns.stream()
        .filter(Column.Physical.class::isInstance)
        .map(column -> new Field(column.name(), column.type()))
        .toList();
  }

  /** The metadata columns that an INSERT fills. */
  public List<Column.Metadata> writtenMetadata() {
    return columns.stream()
        .filter(Column.Metadata.class::isInstance)
        .map(Column.Metadata.class::cast)
        .filter(column -> !column.virtual())
        .toList();
  }

  /** The columns of the rows that reach a sink: the physical ones, then the written metadata. */
  public List<Field> writtenColumns() {
    return Stream.concat(
            physicalColumns().stream(),
            writtenMetadata().stream().map(column -> new Field(column.name(), column.type())))
        .toList();
  }

  /** The table as its connector sees it: without the options that the planner reads itself. */
  public TableDefinition definition(Settings settings) {
    Map<String, String> passed = new HashMap<>(options());
    passed.keySet().removeAll(PLANNER_OPTIONS);
    return new TableDefinition(
        name(),
        physicalColumns(),
        primaryKey,
        partitionKeys,
        passed,
        settings.zone(),
        settings.values());
  }

  /**
   * Runs a step that reads this table's options, such as a call of its connector. A refusal then
   * points at the option that it names, or else at the table's declaration.
   */
  public <T> T blame(Supplier<T> step) {
    return tableOptions.blame(place, step);
  }

  public CatalogTable withOptions(TableOptions options) {
    return new CatalogTable(
        path, columns, watermark, primaryKey, partitionKeys, options, comment, place);
  }

  public CatalogTable withPath(TablePath renamed) {
    return new CatalogTable(
        renamed, columns, watermark, primaryKey, partitionKeys, tableOptions, comment, place);
  }

  @Override
  public String toString() {
    return name();
  }
}
