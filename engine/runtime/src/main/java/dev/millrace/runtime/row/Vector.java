package dev.millrace.runtime.row;

import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. Its arrays are public so that loops and generated code read them directly;
 * they may be longer than the batch, and nobody writes to them. At a null, the value arrays hold
 * anything that is safe to read.
 */
public abstract sealed class Vector permits LongVector, DoubleVector, BytesVector, ObjectVector {
  /** Null if no value is null. */
  public final boolean @Nullable [] nulls;

  Vector(boolean @Nullable [] nulls) {
    this.nulls = nulls;
  }

  public final boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** The value, boxed as {@link Layout} says. */
  public abstract @Nullable Object get(int row);

  /** The values of the first {@code count} given rows, which may repeat. */
  public abstract Vector select(int[] rows, int count);

  final boolean @Nullable [] selectNulls(int[] rows, int count) {
    if (nulls == null) {
      return null;
    }
    boolean[] selected = new boolean[count];
    for (int i = 0; i < count; i++) {
      selected[i] = nulls[rows[i]];
    }
    return selected;
  }
}
