package dev.millrace.sql.function;

import java.util.List;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/** The one table of built-in functions and operators. */
public final class FunctionTable {
  private FunctionTable() {}

  /** What the validator resolves calls against. */
  public static SqlOperatorTable operators() {
    return SqlStdOperatorTable.instance();
  }

  /** How validated calls become expressions, without Calcite's rewrites that change results. */
  public static SqlRexConvertletTable convertlets() {
    return StandardConvertletTable.INSTANCE;
  }

  /** The names of the functions, sorted. */
  public static List<String> names() {
    return operators().getOperatorList().stream().map(SqlOperator::getName).sorted().toList();
  }
}
