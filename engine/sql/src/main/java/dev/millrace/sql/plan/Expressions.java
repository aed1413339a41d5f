package dev.millrace.sql.plan;

import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;

/** Writes expressions much as a user would. */
public final class Expressions {
  private Expressions() {}

  /** With the columns' names, for plans and messages. */
  public static String describe(RexNode expression, List<Column> input) {
    return write(expression, index -> input.get(index).name());
  }

  /** With the columns' origins, for whatever is stored with state. */
  public static String origin(RexNode expression, List<Column> input) {
    return write(expression, index -> input.get(index).origin());
  }

  /** The columns' names, with commas. */
  public static String names(List<Column> columns) {
    return columns.stream().map(Column::name).collect(Collectors.joining(", "));
  }

  private static String write(RexNode expression, IntFunction<String> columns) {
    if (expression instanceof RexInputRef reference) {
      return columns.apply(reference.getIndex());
    }
    if (expression instanceof RexFieldAccess access) {
      return write(access.getReferenceExpr(), columns) + "." + access.getField().getName();
    }
    if (expression instanceof RexLiteral literal) {
      return literal(literal);
    }
    if (!(expression instanceof RexCall call)) {
      return expression.toString();
    }
    String name = call.getOperator().getName();
    SqlSyntax syntax = call.getOperator().getSyntax();
    if (call.isA(SqlKind.CAST) || call.isA(SqlKind.SAFE_CAST)) {
      return "%s(%s AS %s)"
          .formatted(
              name,
              write(call.operands.get(0), columns),
              SqlTypes.of(call.getType()).withNullable(true));
    }
    if (isInfix(call)) {
      return call.operands.stream()
          .map(operand -> nested(operand, columns))
          .collect(Collectors.joining(" " + name + " "));
    }
    if (syntax == SqlSyntax.POSTFIX) {
      return nested(call.operands.get(0), columns) + " " + name;
    }
    return call.operands.stream()
        .map(operand -> write(operand, columns))
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static boolean isInfix(RexCall call) {
    return call.getOperator().getSyntax() == SqlSyntax.BINARY
        || (call.operands.size() == 2 && (call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS)));
  }

  private static String nested(RexNode operand, IntFunction<String> columns) {
    String text = write(operand, columns);
    return operand instanceof RexCall call && isInfix(call) ? "(" + text + ")" : text;
  }

  private static String literal(RexLiteral literal) {
    if (literal.isNull()) {
      return "NULL";
    }
    if (SqlTypeUtil.isCharacter(literal.getType())
        && literal.getValue() instanceof NlsString text) {
      return "'" + text.getValue().replace("'", "''") + "'";
    }
    if (SqlTypeUtil.isExactNumeric(literal.getType())
        && literal.getValue() instanceof BigDecimal number) {
      return number.toPlainString();
    }
    return literal.toString();
  }
}
