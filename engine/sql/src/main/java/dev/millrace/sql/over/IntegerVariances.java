package dev.millrace.sql.over;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Over a window, Flink computes the variance of integers from sums, in integer arithmetic. That
 * rounds differently from GROUP BY, so the same formula is used here.
 */
final class IntegerVariances extends RexShuttle {
  private static final Set<String> NAMES =
      Set.of("VAR_POP", "VAR_SAMP", "VARIANCE", "STDDEV_POP", "STDDEV_SAMP", "STDDEV");

  private final RexBuilder rex = SqlTypes.rexBuilder();
  private final RelDataType bigint = SqlTypes.toCalcite(DataType.BIGINT);

  @Override
  public RexNode visitOver(RexOver call) {
    String name = call.getAggOperator().getName();
    if (!NAMES.contains(name) || !SqlTypeUtil.isIntType(call.getType()) || call.isDistinct()) {
      return call;
    }
    RexNode value = rex.makeCast(bigint, call.operands.get(0));
    RexNode sum = over(call, SqlStdOperatorTable.SUM, value);
    RexNode squares =
        over(call, SqlStdOperatorTable.SUM, apply(SqlStdOperatorTable.MULTIPLY, value, value));
    RexNode count = over(call, SqlStdOperatorTable.COUNT, value);
    RexNode deviations =
        apply(
            SqlStdOperatorTable.MINUS,
            squares,
            divide(apply(SqlStdOperatorTable.MULTIPLY, sum, sum), count));
    RexNode divisor =
        name.endsWith("_POP") ? count : apply(SqlStdOperatorTable.MINUS, count, number(1));
    RexNode result = divide(deviations, divisor);
    if (name.startsWith("STDDEV")) {
      result =
          rex.makeCall(
              SqlStdOperatorTable.POWER, result, rex.makeApproxLiteral(new BigDecimal("0.5")));
    }
    return rex.makeCast(SqlTypes.factory().createTypeWithNullability(call.getType(), true), result);
  }

  /** Null where the divisor is not positive. */
  private RexNode divide(RexNode dividend, RexNode divisor) {
    return apply(
        SqlStdOperatorTable.CASE,
        rex.makeCall(SqlStdOperatorTable.GREATER_THAN, divisor, number(0)),
        apply(SqlStdOperatorTable.DIVIDE, dividend, divisor),
        rex.makeNullLiteral(bigint));
  }

  private RexNode apply(SqlOperator operator, RexNode... operands) {
    return rex.makeCall(bigint, operator, List.of(operands));
  }

  private RexNode number(long value) {
    return rex.makeBigintLiteral(BigDecimal.valueOf(value));
  }

  private RexNode over(RexOver like, SqlAggFunction function, RexNode argument) {
    RexWindow window = like.getWindow();
    return rex.makeOver(
        bigint,
        function,
        List.of(argument),
        window.partitionKeys,
        window.orderKeys,
        window.getLowerBound(),
        window.getUpperBound(),
        window.getExclude(),
        window.isRows(),
        true,
        false,
        false,
        false);
  }
}
