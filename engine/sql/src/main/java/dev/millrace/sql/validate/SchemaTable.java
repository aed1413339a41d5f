package dev.millrace.sql.validate;

import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TemporalTable;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as Calcite sees it. All count as temporal, since only the planner can tell
 * whether FOR SYSTEM_TIME AS OF has the key and the time attribute that it needs.
 */
final class SchemaTable extends AbstractTable implements TranslatableTable, TemporalTable {
  private final Object source;
  private final Supplier<RelDataType> rowType;
  private final Function<RelOptTable, RelNode> plan;

  /** The table unwraps to {@code source}. */
  SchemaTable(Object source, Supplier<RelDataType> rowType, Function<RelOptTable, RelNode> plan) {
    this.source = source;
    this.rowType = rowType;
    this.plan = plan;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return rowType.get();
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    return plan.apply(table);
  }

  @Override
  public <C> @Nullable C unwrap(Class<C> wanted) {
    return wanted.isInstance(source) ? wanted.cast(source) : super.unwrap(wanted);
  }

  @Override
  public String getSysStartFieldName() {
    return "";
  }

  @Override
  public String getSysEndFieldName() {
    return "";
  }
}
