package dev.millrace.sql.join;

import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.stored.EncodedRows;

/** Tests a batch of candidate pairs, decoding only the columns that the condition reads. */
final class PairFilter {
  private final RowFilter filter;
  private final int[] ownColumns;
  private final int[] partnerColumns;
  private final boolean ownIsLeft;

  /**
   * @param input the side whose rows come as a batch; the other side's are encoded
   */
  PairFilter(PairCondition condition, int input) {
    this.filter = condition.filter().get();
    this.ownColumns = condition.columns(input);
    this.partnerColumns = condition.columns(1 - input);
    this.ownIsLeft = input == 0;
  }

  /** Pair {@code i} is the batch's row {@code rows[i]} and partner {@code i}. */
  int select(RowBatch batch, int[] rows, EncodedRows partners, int prefix, int[] passed) {
    int count = partners.size();
    Vector[] own = batch.project(ownColumns).select(rows, count).columns();
    Vector[] other = partners.peek(prefix, partnerColumns);
    Vector[] columns = ownIsLeft ? JoinOutput.concat(own, other) : JoinOutput.concat(other, own);
    return filter.select(new RowBatch(columns, null, count), passed);
  }
}
