package dev.millrace.sql.plan;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The output of a planned node: row batches at the job's parallelism. {@link PlanContext} makes
 * them.
 */
public record PlannedStream(int node, Shape shape, Lineage lineage) {
  public List<Column> columns() {
    return shape.columns();
  }

  public List<Column> columns(int[] indexes) {
    return Arrays.stream(indexes).mapToObj(this::column).toList();
  }

  public Column column(int index) {
    return shape.columns().get(index);
  }

  public List<DataType> types() {
    return shape.types();
  }

  public boolean updating() {
    return shape.updating();
  }

  public List<ImmutableBitSet> uniqueKeys() {
    return shape.uniqueKeys();
  }

  public RelDataType rowType() {
    return SqlTypes.factory()
        .createStructType(
            types().stream().map(SqlTypes::toCalcite).toList(),
            columns().stream().map(Column::name).toList());
  }

  /** The first of the given columns that is this part of a window, or -1. */
  public int windowColumn(WindowColumn.Part part, Iterable<Integer> among) {
    for (int index : among) {
      if (column(index).is(part)) {
        return index;
      }
    }
    return -1;
  }

  /** The first column that is a time attribute of this kind, or -1. */
  public int timeColumn(TimeKind kind) {
    return IntStream.range(0, columns().size())
        .filter(index -> column(index).time() == kind)
        .findFirst()
        .orElse(-1);
  }

  /** These columns, then the other's, with origins that tell the sides of a self-join apart. */
  public List<Column> columnsJoinedWith(PlannedStream right) {
    boolean selfJoin = !Collections.disjoint(lineage.tables(), right.lineage.tables());
    List<Column> joined = new ArrayList<>(columns());
    for (Column column : right.columns()) {
      joined.add(selfJoin ? column.withOrigin("right(" + column.origin() + ")") : column);
    }
    return joined;
  }

  /** The same batches, of which more or less is known. */
  public PlannedStream withShape(Shape newShape) {
    return new PlannedStream(node, newShape, lineage);
  }

  /** Describes what expressions make of the rows, for an operator that computes them itself. */
  public PlannedStream computing(List<RexNode> expressions) {
    List<Column> computed =
        expressions.stream()
            .map(
                expression ->
                    Column.of(
                        Expressions.describe(expression, columns()),
                        SqlTypes.of(expression.getType()),
                        Expressions.origin(expression, columns())))
            .toList();
    return withShape(new Shape(computed, updating(), List.of()));
  }

  /** Each subtask reads its own counterpart. */
  public Input forward() {
    return new Input(this, null);
  }

  /** Routes by the {@code RowKeys} of these columns. With none, all rows go to one subtask. */
  public Input keyedBy(int... keys) {
    return new Input(this, Arrays.stream(keys).boxed().toList());
  }
}
