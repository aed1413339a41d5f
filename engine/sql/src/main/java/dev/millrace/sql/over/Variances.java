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
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Over a window, Flink computes variances from sums. For integers and doubles that rounds visibly
 * otherwise than in GROUP BY, so the same formula is used here.
 */
final class Variances {
  private static final Set<String> NAMES =
      Set.of("VAR_POP", "VAR_SAMP", "VARIANCE", "STDDEV_POP", "STDDEV_SAMP", "STDDEV");

  private final RexBuilder rex = SqlTypes.rexBuilder();
  private final RelDataType type;

  private Variances(DataType arithmetic) {
    type = SqlTypes.toCalcite(arithmetic);
  }

  /** The formula for a variance or standard deviation, and any other call as it is. */
  static RexNode expand(RexOver call) {
    if (!NAMES.contains(call.getAggOperator().getName()) || call.isDistinct()) {
      return call;
    }
    return switch (call.getType().getSqlTypeName()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> new Variances(DataType.BIGINT).formula(call);
      case DOUBLE -> new Variances(DataType.DOUBLE).formula(call);
      default -> call;
    };
  }

  private RexNode formula(RexOver call) {
    String name = call.getAggOperator().getName();
    RexNode value = rex.makeCast(type, call.operands.get(0));
    RexNode sum = over(call, SqlStdOperatorTable.SUM, value);
    RexNode squares =
        over(call, SqlStdOperatorTable.SUM, apply(SqlStdOperatorTable.MULTIPLY, value, value));
    RexNode count = rex.makeCast(type, over(call, SqlStdOperatorTable.COUNT, value));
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
        rex.makeNullLiteral(type));
  }

  private RexNode apply(SqlOperator operator, RexNode... operands) {
    return rex.makeCall(type, operator, List.of(operands));
  }

  private RexNode number(long value) {
    return rex.makeLiteral(BigDecimal.valueOf(value), type);
  }

  private RexNode over(RexOver like, SqlAggFunction function, RexNode argument) {
    RexWindow window = like.getWindow();
    return rex.makeOver(
        function.getKind() == SqlKind.COUNT ? SqlTypes.toCalcite(DataType.BIGINT) : type,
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
