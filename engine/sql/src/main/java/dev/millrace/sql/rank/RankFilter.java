package dev.millrace.sql.rank;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A filter on a rank, as a range of ranks and the terms that the range does not cover.
 *
 * @param range null if nothing limits the rank from above
 */
record RankFilter(@Nullable RankRange range, List<RexNode> rest) {
  private static final long UNLIMITED = Long.MAX_VALUE;

  /** A term as {@code rank kind operand}. */
  private record Comparison(SqlKind kind, RexNode operand) {}

  /**
   * @param inputColumn from a column that the filter reads to that of the ranked input
   */
  static RankFilter of(RexNode condition, int rank, IntUnaryOperator inputColumn) {
    long start = 1;
    long end = UNLIMITED;
    List<RexNode> rest = new ArrayList<>();
    for (RexNode term : RelOptUtil.conjunctions(condition)) {
      RankRange exact = constantRange(term, rank);
      if (exact == null) {
        rest.add(term);
      } else {
        start = Math.max(start, exact.start());
      }
      end = Math.min(end, highestRank(term, rank));
    }
    if (end != UNLIMITED) {
      return new RankFilter(RankRange.of(start, end), rest);
    }
    for (RexNode term : rest) {
      Comparison comparison = comparison(term, rank);
      if (comparison != null
          && (comparison.kind == SqlKind.LESS_THAN || comparison.kind == SqlKind.LESS_THAN_OR_EQUAL)
          && comparison.operand instanceof RexInputRef column
          && column.getIndex() != rank
          && SqlTypeUtil.isIntType(column.getType())) {
        long shift = comparison.kind == SqlKind.LESS_THAN ? -1 : 0;
        return new RankFilter(
            new RankRange(start, shift, inputColumn.applyAsInt(column.getIndex())),
            rest.stream().filter(other -> !other.equals(term)).toList());
      }
    }
    return new RankFilter(null, rest);
  }

  private static long highestRank(RexNode term, int rank) {
    if (term instanceof RexCall call && (call.isA(SqlKind.OR) || call.isA(SqlKind.AND))) {
      var ends = call.operands.stream().mapToLong(operand -> highestRank(operand, rank));
      return (call.isA(SqlKind.OR) ? ends.max() : ends.min()).orElseThrow();
    }
    RankRange range = constantRange(term, rank);
    return range == null ? UNLIMITED : range.end();
  }

  private static @Nullable RankRange constantRange(RexNode term, int rank) {
    Comparison comparison = comparison(term, rank);
    if (comparison == null
        || !(comparison.operand instanceof RexLiteral literal)
        || !SqlTypeUtil.isExactNumeric(literal.getType())
        || !(literal.getValue() instanceof BigDecimal written)) {
      return null;
    }
    BigDecimal value = written.max(BigDecimal.ZERO).min(BigDecimal.valueOf(UNLIMITED - 1));
    long floor = value.setScale(0, RoundingMode.FLOOR).longValue();
    long ceiling = value.setScale(0, RoundingMode.CEILING).longValue();
    return switch (comparison.kind) {
      case LESS_THAN -> RankRange.of(1, ceiling - 1);
      case LESS_THAN_OR_EQUAL -> RankRange.of(1, floor);
      case GREATER_THAN -> RankRange.of(floor + 1, UNLIMITED);
      case GREATER_THAN_OR_EQUAL -> RankRange.of(ceiling, UNLIMITED);
      default -> RankRange.of(ceiling, floor);
    };
  }

  private static @Nullable Comparison comparison(RexNode term, int rank) {
    if (term instanceof RexCall call
        && (call.isA(SqlKind.ORDER_COMPARISON) || call.isA(SqlKind.EQUALS))) {
      for (int side = 0; side < 2; side++) {
        if (unwidened(call.operands.get(side)) instanceof RexInputRef column
            && column.getIndex() == rank) {
          return new Comparison(
              side == 0 ? call.getKind() : call.getKind().reverse(),
              unwidened(call.operands.get(1 - side)));
        }
      }
    }
    return null;
  }

  /** Without a cast between exact numbers, which comparing them adds. */
  private static RexNode unwidened(RexNode operand) {
    return operand instanceof RexCall call
            && call.isA(SqlKind.CAST)
            && SqlTypeUtil.isExactNumeric(call.getType())
            && SqlTypeUtil.isIntType(call.operands.get(0).getType())
        ? call.operands.get(0)
        : operand;
  }
}
