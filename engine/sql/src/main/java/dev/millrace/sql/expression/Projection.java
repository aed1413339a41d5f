package dev.millrace.sql.expression;

import dev.millrace.runtime.row.RowBatch;

/** Computes columns from a batch. One instance serves one thread. */
@FunctionalInterface
public interface Projection {
  /** One column for each expression, with the same rows and changes. */
  RowBatch apply(RowBatch batch);

  /** Sets what CURRENT_WATERMARK gives from now on. */
  default void watermark(long time) {}
}
