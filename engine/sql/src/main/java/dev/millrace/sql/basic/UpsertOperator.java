package dev.millrace.sql.basic;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import org.jspecify.annotations.Nullable;

/**
 * Turns retractions that are in order for each key into upserts. An UPDATE_BEFORE is dropped if its
 * UPDATE_AFTER follows; otherwise a filter took that, or it has another key, and the row is
 * deleted.
 */
public final class UpsertOperator implements Operator {
  private final RowKeyMatcher sameKey;
  private @Nullable RowBatch undecided;
  private Output output;

  public UpsertOperator(RowKeyMatcher sameKey) {
    this.sameKey = sameKey;
  }

  @Override
  public void open(OperatorContext context) {
    output = context.output();
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    if (undecided != null && sameKey.isUpdate(undecided, 0, rows, 0)) {
      undecided = null;
    }
    flush();
    if (rows.changes() == null) {
      output.emit(rows);
      return;
    }
    int end = rows.size();
    if (rows.change(end - 1) == Change.UPDATE_BEFORE) {
      end--;
      undecided = rows.select(new int[] {end}, 1);
    }
    int[] kept = new int[end];
    byte[] changes = new byte[end];
    int count = 0;
    for (int row = 0; row < end; row++) {
      if (!sameKey.startsUpdate(rows, row)) {
        byte change = rows.change(row);
        changes[count] = change == Change.UPDATE_BEFORE ? Change.DELETE : change;
        kept[count++] = row;
      }
    }
    output.emit(new RowBatch(rows.select(kept, count).columns(), changes, count));
  }

  @Override
  public void flush() {
    if (undecided != null) {
      output.emit(new RowBatch(undecided.columns(), new byte[] {Change.DELETE}, 1));
      undecided = null;
    }
  }
}
