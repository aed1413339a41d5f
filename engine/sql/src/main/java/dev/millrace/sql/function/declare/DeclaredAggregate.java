package dev.millrace.sql.function.declare;

import java.util.Arrays;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Optionality;

/** An aggregate of the table, for GROUP BY and OVER alike. */
final class DeclaredAggregate extends SqlAggFunction {
  DeclaredAggregate(Typing typing) {
    super(
        typing.name(),
        null,
        Arrays.stream(SqlKind.values())
            .filter(kind -> kind.name().equals(typing.name()))
            .findFirst()
            .orElse(SqlKind.OTHER_FUNCTION),
        typing,
        typing,
        typing,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
  }

  @Override
  public boolean allowsNullTreatment() {
    return kind == SqlKind.ARRAY_AGG || kind == SqlKind.FIRST_VALUE || kind == SqlKind.LAST_VALUE;
  }
}
