package dev.millrace.sql.rewrite;

import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * An aggregate of all rows waits for the first one. Where the query itself shows that none will
 * come, it gives its result at once, as in Flink.
 */
final class EmptyInputs {
  private EmptyInputs() {}

  static RelNode rewrite(RelNode original) {
    RelNode rel = Rels.mapInputs(original, EmptyInputs::rewrite);
    if (rel instanceof Aggregate aggregate
        && aggregate.getGroupCount() == 0
        && aggregate.getAggCallList().stream()
            .allMatch(call -> isCount(call) || call.type.isNullable())
        && isEmpty(aggregate.getInput())) {
      RexBuilder rex = Rels.rex(rel);
      List<RexLiteral> row =
          aggregate.getAggCallList().stream()
              .map(
                  call ->
                      isCount(call)
                          ? rex.makeBigintLiteral(BigDecimal.ZERO)
                          : rex.makeNullLiteral(call.type))
              .toList();
      return Rels.projectAs(LogicalValues.createOneRow(rel.getCluster()), row, rel.getRowType());
    }
    return rel;
  }

  private static boolean isCount(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.COUNT;
  }

  private static boolean isEmpty(RelNode rel) {
    if (rel instanceof Values values) {
      return values.getTuples().isEmpty();
    }
    if (rel instanceof Join join) {
      JoinRelType type = join.getJoinType();
      boolean left = isEmpty(join.getLeft());
      boolean right = isEmpty(join.getRight());
      boolean keepsLeft = type.generatesNullsOnRight() || type == JoinRelType.ANTI;
      return (left || right || neverHolds(join.getCondition()))
          && (left || !keepsLeft)
          && (right || !type.generatesNullsOnLeft());
    }
    return (rel instanceof Filter filter && neverHolds(filter.getCondition()))
        || (!rel.getInputs().isEmpty() && rel.getInputs().stream().allMatch(EmptyInputs::isEmpty));
  }

  private static boolean neverHolds(RexNode condition) {
    return Rels.conjuncts(condition).stream()
        .anyMatch(
            term -> (term instanceof RexLiteral && !term.isAlwaysTrue()) || isNullIfItself(term));
  }

  private static boolean isNullIfItself(RexNode term) {
    return term instanceof RexCall call
        && call.getOperator().getName().equals("NULLIF")
        && call.getOperands().get(0).equals(call.getOperands().get(1))
        && RexUtil.isDeterministic(call);
  }
}
