package dev.millrace.sql.basic;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.expression.RowFilter;
import org.jspecify.annotations.Nullable;

/** Filters, then projects. Only the columns that the projection reads are copied. */
public final class CalcOperator implements Operator {
  private final @Nullable RowFilter filter;
  private final int[] projectionInputs;
  private final Projection projection;
  private int[] passed = new int[0];
  private Output output;

  public CalcOperator(@Nullable RowFilter filter, int[] projectionInputs, Projection projection) {
    this.filter = filter;
    this.projectionInputs = projectionInputs;
    this.projection = projection;
  }

  @Override
  public void open(OperatorContext context) {
    output = context.output();
    onWatermark(context.watermark());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    RowBatch read = rows.project(projectionInputs);
    if (filter != null) {
      if (passed.length < rows.size()) {
        passed = new int[rows.size()];
      }
      int count = filter.select(rows, passed);
      if (count == 0) {
        return;
      }
      read = count == rows.size() ? read : read.select(passed, count);
    }
    output.emit(projection.apply(read));
  }

  @Override
  public long onWatermark(long watermark) {
    if (filter != null) {
      filter.watermark(watermark);
    }
    projection.watermark(watermark);
    return watermark;
  }
}
