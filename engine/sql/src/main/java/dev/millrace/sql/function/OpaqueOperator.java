package dev.millrace.sql.function;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/** A standard operator under a kind that Calcite's simplifier leaves alone. Its calls are typed. */
final class OpaqueOperator extends SqlFunction {
  OpaqueOperator(String name) {
    super(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
  }
}
