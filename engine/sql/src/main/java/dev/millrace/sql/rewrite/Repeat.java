package dev.millrace.sql.rewrite;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;

/** Each row of the input without its last column, as many times as that column says. */
public final class Repeat extends SingleRel {
  Repeat(RelNode input) {
    super(input.getCluster(), input.getTraitSet(), input);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Repeat(sole(inputs));
  }

  @Override
  protected RelDataType deriveRowType() {
    List<RelDataTypeField> fields = input.getRowType().getFieldList();
    return getCluster().getTypeFactory().createStructType(fields.subList(0, fields.size() - 1));
  }
}
