package dev.millrace.sql.plan;

import dev.millrace.runtime.row.DataType;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What is known about the rows of a stream.
 *
 * @param updating false if all rows are inserts. Otherwise every row that goes is retracted whole,
 *     by the subtask that added it.
 * @param uniqueKeys sets of columns that no two rows share at any moment, and for which the changes
 *     of one value are in order. An empty set means that there is at most one row.
 */
public record Shape(List<Column> columns, boolean updating, List<ImmutableBitSet> uniqueKeys) {
  public Shape {
    columns = List.copyOf(columns);
    uniqueKeys = uniqueKeys.stream().distinct().toList();
  }

  public static Shape appending(List<Column> columns) {
    return new Shape(columns, false, List.of());
  }

  public List<DataType> types() {
    return columns.stream().map(Column::type).toList();
  }
}
