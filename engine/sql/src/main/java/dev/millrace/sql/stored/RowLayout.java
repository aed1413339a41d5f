package dev.millrace.sql.stored;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Digests;
import dev.millrace.sql.plan.StateDeclaration;
import java.util.List;
import java.util.Optional;

/**
 * The columns of the rows that an operator stores for one input.
 *
 * @param name tells the operator's inputs apart, and reads well before "rows"
 * @param optional the origins of the columns that may be NULL in rows stored before an edit
 */
public record RowLayout(String name, List<StoredColumn> columns, List<String> optional) {
  public RowLayout(String name, List<StoredColumn> columns) {
    this(name, columns, List.of());
  }

  public static RowLayout of(String name, List<Column> columns) {
    return new RowLayout(
        name,
        columns.stream()
            .map(column -> new StoredColumn(column.origin(), column.type().withNullable(true)))
            .toList());
  }

  /**
   * Lets an edit add columns that the operator only hands on. That does not go for an updating
   * input, whose retractions would carry values that the stored rows lack.
   */
  public RowLayout handingOn(List<Column> handedOn, boolean updating) {
    return new RowLayout(
        name,
        columns,
        handedOn.stream()
            .filter(
                column -> !updating && column.type().nullable() && column.equals(column.plain()))
            .map(Column::origin)
            .toList());
  }

  /** Whether rows that were stored in the other layout get NULL for this column. */
  boolean fills(StoredColumn column, RowLayout held) {
    return optional.contains(column.origin())
        && held.columns.stream().noneMatch(stored -> stored.origin().equals(column.origin()));
  }

  public List<DataType> types() {
    return columns.stream().map(StoredColumn::type).toList();
  }

  /**
   * A table name of this layout's own. Rows that are subkeys cannot be rewritten in place, so they
   * move from the old layout's table to the new one's.
   */
  public String table() {
    StringBuilder text = new StringBuilder();
    columns.forEach(column -> text.append(column.origin()).append(column.type()).append('\n'));
    return name + "-" + Digests.of(text.toString());
  }

  /** What brings restored rows into this layout, unless they are in it already. */
  public Optional<RowRewriter> rewriter(StateStore state) {
    return Optional.ofNullable(state.restoredSchema())
        .flatMap(schema -> StateLayout.parse(StateDeclaration.ownSchema(schema)))
        .map(stored -> stored.rowsNamed(name))
        .filter(stored -> !stored.table().equals(table()))
        .map(stored -> new RowRewriter(stored, this));
  }

  /** The column that can stand for the wanted one, or -1. */
  public int indexServing(StoredColumn wanted) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).serves(wanted)) {
        return i;
      }
    }
    return -1;
  }
}
