package dev.millrace.sql.script;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Column;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.Statement.StaticPartition;
import dev.millrace.sql.type.Casts;
import dev.millrace.sql.type.SqlTypes;
import dev.millrace.sql.validate.QueryCompiler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** Lines the columns of a query up with the written columns of the table that it fills. */
final class SinkColumns {
  private final CatalogTable sink;
  private final Fragment source;
  private final List<Field> written;
  private final List<String> names;
  private final Map<String, RexNode> values = new HashMap<>();
  private final RexBuilder rex = SqlTypes.rexBuilder();

  SinkColumns(CatalogTable sink, Fragment source) {
    this.sink = sink;
    this.source = source;
    this.written = sink.writtenColumns();
    this.names = written.stream().map(Field::name).toList();
  }

  /** Gives a partition key the same value in every row. */
  void fix(StaticPartition partition, QueryCompiler compiler) {
    Name column = partition.column();
    DataType type = field(column).type();
    if (!sink.partitionKeys().contains(column.last())) {
      throw column
          .place()
          .refuse(
              "'%s' is not partitioned by '%s'. Select the value in the query instead."
                  .formatted(sink, column));
    }
    RexNode value = compiler.expression(partition.value(), sink.path().name(), List.of());
    give(column, rex.makeCast(SqlTypes.toCalcite(type), value));
  }

  /** Without {@code listed} columns, the query fills all those that are not fixed. */
  RelNode align(RelNode query, List<Name> listed) {
    List<Name> targets =
        listed.isEmpty()
            ? sink.columns().stream()
                .map(Column::name)
                .filter(names::contains)
                .filter(name -> !values.containsKey(name))
                .map(name -> new Name(List.of(name), source.place()))
                .toList()
            : listed;
    List<Field> given = SqlTypes.fields(query.getRowType());
    if (given.size() != targets.size()) {
      throw source
          .place()
          .refuse(
              "The query's columns number %d, but the INSERT into '%s' takes %d (%.300s). Make them match."
                  .formatted(
                      given.size(),
                      sink,
                      targets.size(),
                      String.join(", ", targets.stream().map(Name::last).toList())));
    }
    for (int i = 0; i < targets.size(); i++) {
      checkType(given, i, field(targets.get(i)));
      give(targets.get(i), rex.makeInputRef(query, i));
    }
    List<RexNode> row = new ArrayList<>();
    for (Field column : written) {
      row.add(values.computeIfAbsent(column.name(), name -> omitted(column, targets)));
    }
    return RexUtil.isIdentity(row, query.getRowType())
        ? query
        : LogicalProject.create(query, List.of(), row, names, Set.of());
  }

  private RexNode omitted(Field column, List<Name> targets) {
    if (!column.type().nullable()) {
      throw targets
          .get(0)
          .place()
          .refuse(
              "The column '%s' of '%s' is NOT NULL and is given no value. Add it to the INSERT."
                  .formatted(column.name(), sink));
    }
    return rex.makeNullLiteral(SqlTypes.toCalcite(column.type()));
  }

  private void checkType(List<Field> given, int index, Field target) {
    DataType type = given.get(index).type();
    if (!Casts.isImplicit(type, target.type())) {
      DataType wanted = target.type().withNullable(true);
      throw placeOf(index, given.size())
          .refuse(
              "The column '%s' of '%s' is %s, but column %d of the query is %s. Reorder the columns%s."
                  .formatted(
                      target.name(),
                      sink,
                      wanted,
                      index + 1,
                      type.withNullable(true),
                      Casts.isExplicit(type, wanted)
                          ? ", or write CAST(... AS " + wanted + ")"
                          : ", or convert the value"));
    }
  }

  private Place placeOf(int column, int columns) {
    SqlNode query = source.parse();
    return query instanceof SqlSelect select && select.getSelectList().size() == columns
        ? source.place().of(select.getSelectList().get(column))
        : source.place();
  }

  private void give(Name column, RexNode value) {
    if (values.put(column.last(), value) != null) {
      throw column.place().refuse("The column '" + column + "' is given twice. Remove one.");
    }
  }

  private Field field(Name column) {
    int index = names.indexOf(column.last());
    if (index >= 0) {
      return written.get(index);
    }
    if (sink.columns().stream().anyMatch(other -> other.name().equals(column.last()))) {
      throw column
          .place()
          .refuse("'" + column + "' is a computed or virtual column. Leave it out of the INSERT.");
    }
    throw TableResolver.noSuchColumn(column, sink, names);
  }
}
