package dev.millrace.sql.basic;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import java.util.stream.IntStream;

/**
 * Emits each row as often as its last column says, without that column. The input is keyed by the
 * other columns, so an update changes only the count, and only the difference is emitted.
 */
public final class RepeatOperator implements Operator {
  private final int[] values;
  private final RowKeyMatcher sameValues;
  private final int[] positions = new int[Batch.TARGET_SIZE];
  private byte[] changes = new byte[Batch.TARGET_SIZE];
  private int size;
  private Output output;

  public RepeatOperator(int width, RowKeyMatcher sameValues) {
    this.values = IntStream.range(0, width).toArray();
    this.sameValues = sameValues;
  }

  @Override
  public void open(OperatorContext context) {
    output = context.output();
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    long[] counts = rows.longs(values.length);
    int row = 0;
    while (row < rows.size()) {
      long difference = Change.adds(rows.change(row)) ? counts[row] : -counts[row];
      if (sameValues.startsUpdate(rows, row)) {
        difference += counts[++row];
      }
      for (long left = Math.abs(difference); left > 0; left--) {
        positions[size] = row;
        changes[size++] = difference > 0 ? Change.INSERT : Change.DELETE;
        if (size == positions.length) {
          emit(rows);
        }
      }
      row++;
    }
    emit(rows);
  }

  private void emit(RowBatch rows) {
    if (size > 0) {
      output.emit(
          new RowBatch(rows.project(values).select(positions, size).columns(), changes, size));
      changes = new byte[positions.length];
      size = 0;
    }
  }
}
