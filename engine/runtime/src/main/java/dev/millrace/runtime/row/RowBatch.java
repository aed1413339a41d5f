package dev.millrace.runtime.row;

import dev.millrace.runtime.dataflow.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows as columns.
 *
 * @param changes each row's {@link Change}; null if all are inserts
 */
public record RowBatch(Vector[] columns, byte @Nullable [] changes, int size) implements Batch {
  public Vector column(int index) {
    return columns[index];
  }

  /** The values of a column whose layout is LONG. */
  public long[] longs(int index) {
    return ((LongVector) columns[index]).values;
  }

  public byte change(int row) {
    return changes == null ? Change.INSERT : changes[row];
  }

  /** One row's boxed values. Not for hot paths. */
  public List<@Nullable Object> row(int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.length);
    for (Vector column : columns) {
      values.add(column.get(row));
    }
    return values;
  }

  /** The given columns, shared. */
  public RowBatch project(int[] indexes) {
    Vector[] projected = new Vector[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      projected[i] = columns[indexes[i]];
    }
    return new RowBatch(projected, changes, size);
  }

  @Override
  public RowBatch select(int[] rows, int count) {
    Vector[] selected = new Vector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      selected[i] = columns[i].select(rows, count);
    }
    byte[] selectedChanges = null;
    if (changes != null) {
      selectedChanges = new byte[count];
      for (int i = 0; i < count; i++) {
        selectedChanges[i] = changes[rows[i]];
      }
    }
    return new RowBatch(selected, selectedChanges, count);
  }
}
