package dev.millrace.sql.rank;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;

/** ORDER BY processing time: rows are in that order once they pass through one subtask. */
final class GatherOperator implements Operator {
  private Output output;

  @Override
  public void open(OperatorContext context) {
    output = context.output();
  }

  @Override
  public void process(int input, Batch batch) {
    output.emit(batch);
  }
}
