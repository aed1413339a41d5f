package dev.millrace.sql.function;

import dev.millrace.sql.type.DecimalTypes;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Keeps as written the calls that Calcite would change in meaning, and leaves it the rest. */
final class Convertlets implements SqlRexConvertletTable {
  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    SqlOperator operator = call.getOperator();
    StandardConvertletTable standard = StandardConvertletTable.INSTANCE;
    if (operator instanceof CastOperator cast) {
      return cast::convert;
    } else if (operator instanceof SqlAggFunction aggregate) {
      return (context, same) -> standard.convertAggregateFunction(context, aggregate, same);
    } else if (operator.equals(SqlStdOperatorTable.LIKE)) {
      // Calcite's simplifier reads a backslash in the pattern as an escape, and Flink does not.
      return Convertlets::opaque;
    } else if (call.getKind() == SqlKind.EQUALS || call.getKind() == SqlKind.NOT_EQUALS) {
      return Convertlets::equality;
    } else if (operator.getName().equals("JSON_VALUE") || operator.getName().equals("JSON_QUERY")) {
      return Convertlets::withoutTypeName;
    }
    return standard.get(call);
  }

  /** The type after RETURNING is the call's own, and no operand. */
  private static RexNode withoutTypeName(SqlRexContext context, SqlCall call) {
    List<RexNode> operands =
        call.getOperandList().stream()
            .filter(operand -> !(operand instanceof SqlDataTypeSpec))
            .map(context::convertExpression)
            .toList();
    return context
        .getRexBuilder()
        .makeCall(context.getValidator().getValidatedNodeType(call), call.getOperator(), operands);
  }

  private static RexNode opaque(SqlRexContext context, SqlCall call) {
    List<RexNode> operands =
        call.getOperandList().stream().map(context::convertExpression).toList();
    RexBuilder builder = context.getRexBuilder();
    SqlOperator operator = call.getOperator();
    return builder.makeCall(
        builder.deriveReturnType(operator, operands),
        new OpaqueOperator(operator.getName()),
        operands);
  }

  /** Calcite casts both sides to one type, which rounds where no DECIMAL holds them both. */
  private static RexNode equality(SqlRexContext context, SqlCall call) {
    RelDataType left = context.getValidator().getValidatedNodeTypeIfKnown(call.operand(0));
    RelDataType right = context.getValidator().getValidatedNodeTypeIfKnown(call.operand(1));
    boolean rounds =
        left != null
            && right != null
            && SqlTypeUtil.isExactNumeric(left)
            && SqlTypeUtil.isExactNumeric(right)
            && Math.max(
                        left.getPrecision() - left.getScale(),
                        right.getPrecision() - right.getScale())
                    + Math.max(left.getScale(), right.getScale())
                > DecimalTypes.MAX_DIGITS;
    return rounds
        ? opaque(context, call)
        : StandardConvertletTable.INSTANCE.convertCall(context, call);
  }
}
