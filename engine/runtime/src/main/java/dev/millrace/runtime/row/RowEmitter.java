package dev.millrace.runtime.row;

import dev.millrace.runtime.dataflow.Output;
import java.util.List;

/** Builds an operator's output row by row, and emits each batch as it fills. */
public final class RowEmitter {
  private final RowBatchBuilder rows;
  private final Output output;

  public RowEmitter(List<DataType> types, Output output) {
    this.rows = new RowBatchBuilder(types);
    this.output = output;
  }

  /** Takes the values of the next row. */
  public RowBatchBuilder rows() {
    return rows;
  }

  public VectorBuilder column(int index) {
    return rows.column(index);
  }

  public void endRow(byte change) {
    rows.endRow(change);
    if (rows.isFull()) {
      flush();
    }
  }

  /** Emits the rows so far. An operator calls it before it returns to the runtime. */
  public void flush() {
    if (rows.size() > 0) {
      output.emit(rows.build());
    }
  }
}
