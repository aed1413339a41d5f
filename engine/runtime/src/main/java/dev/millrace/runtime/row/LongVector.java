package dev.millrace.runtime.row;

import org.jspecify.annotations.Nullable;

/** A column of longs. */
public final class LongVector extends Vector {
  public final long[] values;

  public LongVector(long[] values, boolean @Nullable [] nulls) {
    super(nulls);
    this.values = values;
  }

  @Override
  public @Nullable Object get(int row) {
    return isNull(row) ? null : values[row];
  }

  @Override
  public LongVector select(int[] rows, int count) {
    long[] selected = new long[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[rows[i]];
    }
    return new LongVector(selected, selectNulls(rows, count));
  }
}
