package dev.millrace.sql.expression;

import dev.millrace.runtime.row.RowBatch;

/** Tests the rows of a batch. One instance serves one thread. */
@FunctionalInterface
public interface RowFilter {
  /**
   * Writes the numbers of the rows for which the condition is TRUE, in order, and returns how many.
   *
   * @param passed at least as long as the batch
   */
  int select(RowBatch batch, int[] passed);

  /** Sets what CURRENT_WATERMARK gives from now on. */
  default void watermark(long time) {}
}
