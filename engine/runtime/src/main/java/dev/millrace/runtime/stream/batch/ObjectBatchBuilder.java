package dev.millrace.runtime.stream.batch;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects records, and takes them as they are: whoever adds one gives it up. */
public final class ObjectBatchBuilder {
  private static final int MIN_CAPACITY = 16;
  private static final Object[] NONE = {};

  private @Nullable Object[] values = NONE;
  private long @Nullable [] timestamps;
  private int size;
  private int expectedSize;

  public ObjectBatchBuilder() {
    this(MIN_CAPACITY);
  }

  public ObjectBatchBuilder(int expectedSize) {
    this.expectedSize = expectedSize;
  }

  public void add(@Nullable Object value, long timestamp) {
    if (size == values.length || (timestamps == null && timestamp != ObjectBatch.NO_TIME)) {
      makeRoom(timestamp);
    }
    if (timestamps != null) {
      timestamps[size] = timestamp;
    }
    values[size++] = value;
  }

  private void makeRoom(long timestamp) {
    if (size == values.length) {
      values = Arrays.copyOf(values, Math.max(Math.max(MIN_CAPACITY, expectedSize), 2 * size));
      timestamps = timestamps == null ? null : Arrays.copyOf(timestamps, values.length);
    }
    if (timestamps == null && timestamp != ObjectBatch.NO_TIME) {
      timestamps = new long[values.length];
      Arrays.fill(timestamps, 0, size, ObjectBatch.NO_TIME);
    }
  }

  /** For an empty builder. It takes all the values, and never writes to the timestamps. */
  public void startWith(@Nullable Object[] records, long @Nullable [] times) {
    values = records;
    timestamps = times;
    size = records.length;
  }

  public int size() {
    return size;
  }

  /** Hands over the records, and starts anew. */
  public ObjectBatch build() {
    ObjectBatch batch = new ObjectBatch(values, timestamps, size);
    expectedSize = size;
    values = NONE;
    timestamps = null;
    size = 0;
    return batch;
  }
}
