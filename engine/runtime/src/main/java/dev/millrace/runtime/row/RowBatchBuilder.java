package dev.millrace.runtime.row;

import dev.millrace.runtime.dataflow.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects rows: add one value to each column, then end the row. */
public final class RowBatchBuilder {
  private static final int TARGET_BYTES = 1 << 19;
  private static final int ROWS_BETWEEN_WEIGHINGS = 16;

  private final VectorBuilder[] columns;
  private byte @Nullable [] changes;
  private int size;

  public RowBatchBuilder(List<DataType> types) {
    columns =
        types.stream().map(type -> new VectorBuilder(type.layout())).toArray(VectorBuilder[]::new);
  }

  public VectorBuilder column(int index) {
    return columns[index];
  }

  /** Copies all values of a row into the columns from {@code first} on. */
  public void addFrom(RowBatch source, int row, int first) {
    Vector[] values = source.columns();
    for (int i = 0; i < values.length; i++) {
      columns[first + i].addFrom(values[i], row);
    }
  }

  /** Adds a whole row of boxed values. Not for hot paths. */
  public void addRow(byte change, List<? extends @Nullable Object> values) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].add(values.get(i));
    }
    endRow(change);
  }

  public void endRow(byte change) {
    if (change != Change.INSERT && changes == null) {
      changes = new byte[size + 64];
    }
    if (changes != null) {
      if (size == changes.length) {
        changes = Arrays.copyOf(changes, 2 * size);
      }
      changes[size] = change;
    }
    size++;
  }

  /** Takes back the values added since the last row ended. */
  public void abandonRow() {
    for (VectorBuilder column : columns) {
      column.truncate(size);
    }
  }

  public int size() {
    return size;
  }

  /** To be asked after each row. */
  public boolean isFull() {
    if (size % ROWS_BETWEEN_WEIGHINGS != 0) {
      return size > Batch.TARGET_SIZE;
    }
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.dataSize();
    }
    return size >= Batch.TARGET_SIZE || bytes >= TARGET_BYTES;
  }

  /** Hands over the rows, and starts anew. */
  public RowBatch build() {
    Vector[] vectors = new Vector[columns.length];
    Arrays.setAll(vectors, i -> columns[i].build());
    RowBatch batch = new RowBatch(vectors, changes, size);
    changes = null;
    size = 0;
    return batch;
  }
}
