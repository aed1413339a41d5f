package dev.millrace.sql.rewrite;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Each row of the input, joined with the elements of the collection in its last column. */
public final class Unnest extends SingleRel {
  private final RelDataType elements;
  private final boolean ordinality;
  private final boolean outer;
  private final RexNode condition;

  Unnest(
      RelNode input, RelDataType elements, boolean ordinality, boolean outer, RexNode condition) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.elements = elements;
    this.ordinality = ordinality;
    this.outer = outer;
    this.condition = condition;
  }

  public boolean ordinality() {
    return ordinality;
  }

  public boolean outer() {
    return outer;
  }

  /** The ON condition of a left join, over this node's columns; TRUE otherwise. */
  public RexNode condition() {
    return condition;
  }

  Unnest with(RelNode newInput, RexNode newCondition) {
    return new Unnest(newInput, elements, ordinality, outer, newCondition);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return with(sole(inputs), condition);
  }

  @Override
  protected RelDataType deriveRowType() {
    return SqlValidatorUtil.createJoinType(
        getCluster().getTypeFactory(), input.getRowType(), elements, null, List.of());
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("ordinality", ordinality)
        .item("outer", outer)
        .item("condition", condition);
  }
}
