package dev.millrace.runtime.row;

import org.jspecify.annotations.Nullable;

/** A column of doubles. */
public final class DoubleVector extends Vector {
  public final double[] values;

  public DoubleVector(double[] values, boolean @Nullable [] nulls) {
    super(nulls);
    this.values = values;
  }

  @Override
  public @Nullable Object get(int row) {
    return isNull(row) ? null : values[row];
  }

  @Override
  public DoubleVector select(int[] rows, int count) {
    double[] selected = new double[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[rows[i]];
    }
    return new DoubleVector(selected, selectNulls(rows, count));
  }
}
