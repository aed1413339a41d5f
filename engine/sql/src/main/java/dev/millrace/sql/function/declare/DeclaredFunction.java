package dev.millrace.sql.function.declare;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlWriter;
import org.jspecify.annotations.Nullable;

/** A function of the table. Calcite does not know its kind, and so rewrites none of its calls. */
final class DeclaredFunction extends SqlFunction {
  final Typing typing;
  private final boolean deterministic;
  private final @Nullable SqlOperator parsed;

  DeclaredFunction(Typing typing, boolean deterministic, @Nullable SqlOperator parsed) {
    super(
        typing.name(), SqlKind.OTHER_FUNCTION, typing, typing, typing, SqlFunctionCategory.SYSTEM);
    this.typing = typing;
    this.deterministic = deterministic;
    this.parsed = parsed;
  }

  @Override
  public SqlSyntax getSyntax() {
    return typing.needsParentheses() ? SqlSyntax.FUNCTION : SqlSyntax.FUNCTION_ID_CONSTANT;
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int left, int right) {
    if (parsed == null) {
      super.unparse(writer, call, left, right);
    } else {
      parsed.unparse(writer, call, left, right);
    }
  }
}
