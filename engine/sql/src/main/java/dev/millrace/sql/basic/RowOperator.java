package dev.millrace.sql.basic;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.RowBatch;
import java.util.function.UnaryOperator;

/** Emits a function of each batch, from whichever input. */
public final class RowOperator implements Operator {
  private final UnaryOperator<RowBatch> function;
  private Output output;

  public RowOperator(UnaryOperator<RowBatch> function) {
    this.function = function;
  }

  public static RowOperator passThrough() {
    return new RowOperator(UnaryOperator.identity());
  }

  @Override
  public void open(OperatorContext context) {
    output = context.output();
  }

  @Override
  public void process(int input, Batch batch) {
    output.emit(function.apply((RowBatch) batch));
  }
}
