package dev.millrace.sql.aggregate;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Repeats each row for each grouping set, with null for the keys outside the set. The column after
 * the keys is replaced with the set's number.
 */
final class ExpandOperator implements Operator {
  private final List<Constants> nullKeys;
  private final List<ImmutableBitSet> sets;
  private Output output;

  ExpandOperator(List<DataType> keyTypes, List<ImmutableBitSet> sets) {
    this.nullKeys = keyTypes.stream().map(type -> new Constants(type, null)).toList();
    this.sets = sets;
  }

  @Override
  public void open(OperatorContext context) {
    output = context.output();
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    for (int set = 0; set < sets.size(); set++) {
      Vector[] columns = rows.columns().clone();
      for (int key = 0; key < nullKeys.size(); key++) {
        if (!sets.get(set).get(key)) {
          columns[key] = nullKeys.get(key).vector(rows.size());
        }
      }
      long[] numbers = new long[rows.size()];
      Arrays.fill(numbers, set);
      columns[nullKeys.size()] = new LongVector(numbers, null);
      output.emit(new RowBatch(columns, rows.changes(), rows.size()));
    }
  }
}
