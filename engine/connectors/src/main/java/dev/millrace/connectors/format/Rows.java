package dev.millrace.connectors.format;

import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The batch that a decoder is filling. Unlike a {@code RowBatchBuilder} it takes a row's values in
 * any order, and does not copy strings.
 */
public final class Rows {
  private static final int MIN_CAPACITY = 16;

  private final StringSpace strings = new StringSpace();
  private final Column[] columns;
  private byte @Nullable [] changes;
  private int size;
  private int capacity;
  private int expectedSize;

  public Rows(List<Field> fields, int[] wanted) {
    columns = new Column[wanted.length];
    Arrays.setAll(columns, i -> new Column(fields.get(wanted[i]).type(), strings));
  }

  public Column column(int index) {
    return columns[index];
  }

  public int size() {
    return size;
  }

  /** Whether batches may point into the input, which then must never be overwritten. */
  public boolean sharesInput() {
    return Arrays.stream(columns)
        .map(Column::type)
        .anyMatch(type -> type.layout() == Layout.BYTES || !type.fields().isEmpty());
  }

  /** Only between batches. */
  public void pointInto(byte[] data) {
    strings.pointInto(data);
  }

  /** Returns the number of the row to fill. It counts once it is ended. */
  public int beginRow() {
    if (size == capacity) {
      grow();
    }
    return size;
  }

  /** Ends an insert. */
  public void endRow() {
    size++;
  }

  /** Adds a whole row of boxed values. */
  public void addRow(byte change, List<?> values) {
    int row = beginRow();
    for (int i = 0; i < columns.length; i++) {
      columns[i].set(row, values.get(i));
    }
    endRow(change);
  }

  /** Ends a row of any kind. */
  public void endRow(byte change) {
    if (change != Change.INSERT) {
      if (changes == null) {
        changes = new byte[capacity];
      }
      changes[size] = change;
    }
    endRow();
  }

  /** The boxed values of a row that has been filled. */
  public List<?> row(int row) {
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns[i].get(row);
    }
    return Arrays.asList(values);
  }

  /** Forgets the row that was begun and not ended. */
  public void abandonRow() {
    for (Column column : columns) {
      column.clear(size);
    }
  }

  /** Takes back the rows from that one on, and any that was begun. */
  public void truncate(int rows) {
    for (int row = rows; row < Math.min(size + 1, capacity); row++) {
      for (Column column : columns) {
        column.clear(row);
      }
      if (changes != null) {
        changes[row] = Change.INSERT;
      }
    }
    size = rows;
  }

  /** Hands over the rows, and starts anew. */
  public RowBatch build() {
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].build();
    }
    RowBatch batch = new RowBatch(vectors, changes, size);
    // Fading slowly, so that the short batch at the end of a buffer does not shrink the next.
    expectedSize = Math.max(size + size / 16, expectedSize - expectedSize / 16);
    changes = null;
    size = 0;
    capacity = 0;
    return batch;
  }

  private void grow() {
    capacity = Math.max(Math.max(MIN_CAPACITY, expectedSize), 2 * capacity);
    for (Column column : columns) {
      column.grow(capacity);
    }
    if (changes != null) {
      changes = Arrays.copyOf(changes, capacity);
    }
  }
}
