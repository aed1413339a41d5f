package dev.millrace.sql.rewrite;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes every set operation with UNION ALL over inputs of one type, joins and aggregates. */
final class SetOperations {
  private SetOperations() {}

  static RelNode rewrite(SetOp operation) {
    List<RelNode> inputs =
        operation.getInputs().stream()
            .map(input -> Rels.castTo(input, operation.getRowType()))
            .toList();
    RelNode result =
        operation.kind == SqlKind.UNION
            ? LogicalUnion.create(inputs, true)
            : inputs.stream()
                .reduce((left, right) -> combine(operation, left, right))
                .orElseThrow();
    return Rels.castTo(operation.all ? result : distinct(result), operation.getRowType());
  }

  private static RelNode combine(SetOp operation, RelNode left, RelNode right) {
    boolean intersects = operation.kind == SqlKind.INTERSECT;
    if (operation.all) {
      return counted(left, right, intersects);
    }
    List<RexNode> conditions = new ArrayList<>();
    for (int i = 0; i < Rels.width(left); i++) {
      conditions.add(
          Rels.rex(left)
              .makeCall(
                  SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                  Rels.column(left, i),
                  RexUtil.shift(Rels.column(right, i), Rels.width(left))));
    }
    return Rels.join(left, right, conditions, intersects ? JoinRelType.SEMI : JoinRelType.ANTI);
  }

  private static RelNode distinct(RelNode input) {
    return LogicalAggregate.create(
        input, List.of(), ImmutableBitSet.range(Rels.width(input)), null, List.of());
  }

  /** Counts each row on both sides, and repeats it as often as the counts say. */
  private static RelNode counted(RelNode left, RelNode right, boolean intersects) {
    int width = Rels.width(left);
    RelNode both = LogicalUnion.create(List.of(marked(left, 1, 0), marked(right, 0, 1)), true);
    RelNode counts =
        LogicalAggregate.create(
            both,
            List.of(),
            ImmutableBitSet.range(width),
            null,
            List.of(sum(both, width, "in_left"), sum(both, width + 1, "in_right")));
    RexBuilder rex = Rels.rex(left);
    RexNode inLeft = Rels.column(counts, width);
    RexNode inRight = Rels.column(counts, width + 1);
    RexNode more = rex.makeCall(SqlStdOperatorTable.GREATER_THAN, inLeft, inRight);
    List<RexNode> columns = Rels.columns(counts, ImmutableBitSet.range(width));
    columns.add(
        intersects
            ? rex.makeCall(SqlStdOperatorTable.CASE, more, inRight, inLeft)
            : rex.makeCall(
                SqlStdOperatorTable.CASE,
                more,
                rex.makeCall(SqlStdOperatorTable.MINUS, inLeft, inRight),
                rex.makeBigintLiteral(BigDecimal.ZERO)));
    return new Repeat(Rels.project(counts, columns));
  }

  private static RelNode marked(RelNode input, int inLeft, int inRight) {
    List<RexNode> columns = Rels.columns(input);
    columns.add(Rels.rex(input).makeBigintLiteral(BigDecimal.valueOf(inLeft)));
    columns.add(Rels.rex(input).makeBigintLiteral(BigDecimal.valueOf(inRight)));
    return Rels.project(input, columns);
  }

  private static AggregateCall sum(RelNode input, int column, String name) {
    return AggregateCall.create(
        SqlStdOperatorTable.SUM,
        false,
        false,
        false,
        List.of(),
        List.of(column),
        -1,
        null,
        RelCollations.EMPTY,
        false,
        input,
        null,
        name);
  }
}
