package dev.millrace.sql.function;

import org.apache.calcite.sql.SqlDataTypeSpec;


import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Keeps casts and aggregates as they are written, and leaves the rest to Calcite. */
final class Convertlets implements SqlRexConvertletTable {
  /** Calcite's simplifier reads a backslash in a LIKE pattern as an escape, and Flink does not. */
  private static final SqlFunction OPAQUE_LIKE = new OpaqueOperator("LIKE");

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    SqlOperator operator = call.getOperator();
    StandardConvertletTable standard = StandardConvertletTable.INSTANCE;
    if (operator instanceof CastOperator cast) {
      return cast::convert;
    } else if (operator instanceof SqlAggFunction aggregate) {
      return (context, same) -> standard.convertAggregateFunction(context, aggregate, same);
    } else if (operator.equals(SqlStdOperatorTable.LIKE)) {
      return Convertlets::like;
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
    return context.getRexBuilder().makeCall(context.getValidator().getValidatedNodeType(call), call.getOperator(), operands);
  }

  private static RexNode like(SqlRexContext context, SqlCall call) {
    List<RexNode> operands =
        call.getOperandList().stream().map(context::convertExpression).toList();
    return context
        .getRexBuilder()
        .makeCall(
            context.getRexBuilder().deriveReturnType(SqlStdOperatorTable.LIKE, operands),
            OPAQUE_LIKE,
            operands);
  }
}
