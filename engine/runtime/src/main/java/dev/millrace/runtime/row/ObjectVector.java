package dev.millrace.runtime.row;

import org.jspecify.annotations.Nullable;

/** A column of wide decimals, fine timestamps or nested values. A null is also null in values. */
public final class ObjectVector extends Vector {
  public final @Nullable Object[] values;

  public ObjectVector(@Nullable Object[] values, boolean @Nullable [] nulls) {
    super(nulls);
    this.values = values;
  }

  @Override
  public @Nullable Object get(int row) {
    return values[row];
  }

  @Override
  public ObjectVector select(int[] rows, int count) {
    @Nullable Object[] selected = new Object[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[rows[i]];
    }
    return new ObjectVector(selected, selectNulls(rows, count));
  }
}
