package dev.millrace.sql.join;

import dev.millrace.sql.type.Literals;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A column moved by constant intervals.
 *
 * @param least the fewest milliseconds that it is moved by; less than {@code most} only when months
 *     of unknown length are among them
 */
record TimeDifference(int column, long least, long most) {
  private static final long SHORTEST_MONTH = TimeUnit.DAYS.toMillis(28);
  private static final long LONGEST_MONTH = TimeUnit.DAYS.toMillis(31);

  static @Nullable TimeDifference of(RexNode expression) {
    if (expression instanceof RexInputRef column) {
      return new TimeDifference(column.getIndex(), 0, 0);
    }
    if (!(expression instanceof RexCall call)
        || !(call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS))
        || call.operands.size() != 2) {
      return null;
    }
    int intervalAt = call.isA(SqlKind.PLUS) && call.operands.get(0) instanceof RexLiteral ? 0 : 1;
    TimeDifference base = of(call.operands.get(1 - intervalAt));
    if (base == null
        || !(call.operands.get(intervalAt) instanceof RexLiteral interval)
        || !SqlTypeName.INTERVAL_TYPES.contains(interval.getTypeName())
        || !(Literals.value(interval) instanceof Long length)) {
      return null;
    }
    long amount = call.isA(SqlKind.PLUS) ? length : -length;
    boolean months = SqlTypeName.YEAR_INTERVAL_TYPES.contains(interval.getTypeName());
    long first = months ? amount * SHORTEST_MONTH : amount;
    long second = months ? amount * LONGEST_MONTH : amount;
    return new TimeDifference(
        base.column, base.least + Math.min(first, second), base.most + Math.max(first, second));
  }
}
