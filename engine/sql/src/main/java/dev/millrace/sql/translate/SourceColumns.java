package dev.millrace.sql.translate;

import dev.millrace.runtime.connector.EventTime;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.TableSource;
import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.basic.RowEventTime;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Column;
import dev.millrace.sql.catalog.Watermark;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.rewrite.Rels;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a source emits: physical ones, then metadata in the connector's types, then the
 * event time if that is derived from them. Columns are named by their index among those declared.
 */
final class SourceColumns {
  private final RexBuilder rex = SqlTypes.rexBuilder();
  private final CatalogTable table;
  private final Map<String, DataType> metadata;
  private final List<Integer> read = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final boolean derivesTime;

  SourceColumns(CatalogTable table, TableSource source, SortedSet<Integer> wanted) {
    this.table = table;
    this.metadata = source.metadata();
    table.columns().forEach(this::requireKnown);
    SortedSet<Integer> needed = new TreeSet<>(wanted);
    Watermark watermark = table.watermark();
    if (watermark != null) {
      needed.addAll(Rels.read(timeAndWatermark(watermark)).asList());
    }
    for (Class<?> kind : List.of(Column.Physical.class, Column.Metadata.class)) {
      needed.stream().filter(column -> kind.isInstance(declared(column))).forEach(read::add);
    }
    read.forEach(column -> fields.add(new Field(declared(column).name(), readType(column))));
    derivesTime = watermark != null && !(declared(watermark.column()) instanceof Column.Physical);
    if (watermark != null && derivesTime) {
      Column time = declared(watermark.column());
      fields.add(new Field(time.name(), time.type()));
    }
  }

  List<Field> fields() {
    return fields;
  }

  /** Indexes among the table's physical columns. */
  int[] physical() {
    List<Column> all = table.columns().stream().filter(Column.Physical.class::isInstance).toList();
    return read.stream().mapToInt(i -> all.indexOf(declared(i))).filter(i -> i >= 0).toArray();
  }

  List<String> metadataKeys() {
    return read.stream()
        .map(this::declared)
        .filter(Column.Metadata.class::isInstance)
        .map(column -> ((Column.Metadata) column).key())
        .toList();
  }

  /** Where the event time is among the fields, or -1. */
  int timePosition() {
    Watermark watermark = table.watermark();
    if (watermark == null) {
      return -1;
    }
    return derivesTime ? read.size() : read.indexOf(watermark.column());
  }

  /** A declared column, in its declared type, over the fields. */
  RexNode value(int column) {
    Watermark watermark = table.watermark();
    return watermark != null && watermark.column() == column
        ? new RexInputRef(timePosition(), declaredType(column))
        : readValue(column);
  }

  @Nullable Supplier<EventTime> eventTime(ExpressionCompiler compiler) {
    Watermark watermark = table.watermark();
    if (watermark == null) {
      return null;
    }
    Supplier<Projection> projection =
        compiler.projection(
            timeAndWatermark(watermark).stream()
                .map(each -> Rels.substitute(each, this::readValue))
                .toList(),
            SqlTypes.toCalcite(DataType.row(fields.subList(0, read.size()))));
    String name = declared(watermark.column()).name();
    return () -> new RowEventTime(table.name(), name, projection.get(), derivesTime);
  }

  private List<RexNode> timeAndWatermark(Watermark watermark) {
    return List.of(
        definition(watermark.column()), Rels.substitute(watermark.expression(), this::definition));
  }

  private RexNode definition(int column) {
    return declared(column) instanceof Column.Computed computed
        ? computed.expression()
        : new RexInputRef(column, declaredType(column));
  }

  private RexNode readValue(int column) {
    RexNode raw = new RexInputRef(read.indexOf(column), SqlTypes.toCalcite(readType(column)));
    return Rels.cast(rex, raw, declaredType(column));
  }

  private DataType readType(int column) {
    DataType type = declared(column).type();
    return declared(column) instanceof Column.Metadata given
        ? metadata.getOrDefault(given.key(), type)
        : type;
  }

  private RelDataType declaredType(int column) {
    return SqlTypes.toCalcite(declared(column).type());
  }

  private Column declared(int column) {
    return table.columns().get(column);
  }

  private void requireKnown(Column column) {
    if (column instanceof Column.Metadata given && !metadata.containsKey(given.key())) {
      String known =
          metadata.isEmpty()
              ? " Its connector has none, so remove the column."
              : " It has " + String.join(", ", new TreeSet<>(metadata.keySet())) + ".";
      throw given
          .place()
          .refuse(
              "Table '%s' has no metadata '%s'.%s%s"
                  .formatted(
                      table.name(),
                      given.key(),
                      Suggestions.didYouMean(given.key(), metadata.keySet()),
                      known));
    }
  }
}
