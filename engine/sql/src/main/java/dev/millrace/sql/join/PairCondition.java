package dev.millrace.sql.join;

import dev.millrace.sql.expression.RowFilter;
import java.util.function.Supplier;

/**
 * What a pair with equal keys must also satisfy. The filter sees the given stored columns of the
 * left row and then those of the right one; both lists ascend.
 */
record PairCondition(Supplier<RowFilter> filter, int[] leftColumns, int[] rightColumns) {
  int[] columns(int input) {
    return input == 0 ? leftColumns : rightColumns;
  }
}
