package dev.millrace.runtime.row;

import dev.millrace.runtime.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A column of strings (valid UTF-8) or binary values. They lie anywhere in {@code data}, which may
 * be the very buffer that they were read into, so selecting and substrings copy nothing.
 */
public final class BytesVector extends Vector {
  public final byte[] data;
  public final int[] starts;
  public final int[] lengths;

  public BytesVector(byte[] data, int[] starts, int[] lengths, boolean @Nullable [] nulls) {
    super(nulls);
    this.data = data;
    this.starts = starts;
    this.lengths = lengths;
  }

  @Override
  public @Nullable Object get(int row) {
    return isNull(row) ? null : bytes(row);
  }

  public Bytes bytes(int row) {
    return new Bytes(data, starts[row], lengths[row]);
  }

  @Override
  public BytesVector select(int[] rows, int count) {
    int[] selectedStarts = new int[count];
    int[] selectedLengths = new int[count];
    for (int i = 0; i < count; i++) {
      selectedStarts[i] = starts[rows[i]];
      selectedLengths[i] = lengths[rows[i]];
    }
    return new BytesVector(data, selectedStarts, selectedLengths, selectNulls(rows, count));
  }
}
