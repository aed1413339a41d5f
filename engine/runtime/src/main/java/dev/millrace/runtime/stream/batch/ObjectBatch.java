package dev.millrace.runtime.stream.batch;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The records of a Java stream. The arrays may be longer than the batch.
 *
 * @param timestamps each record's event time or {@link #NO_TIME}; null if none has one
 * @param keys the records' keys, if an exchange has brought them along
 */
public record ObjectBatch(
    @Nullable Object[] values,
    long @Nullable [] timestamps,
    int size,
    ObjectKeys.@Nullable Carried keys)
    implements Batch {
  public static final long NO_TIME = Long.MIN_VALUE;

  public ObjectBatch(@Nullable Object[] values, long @Nullable [] timestamps, int size) {
    this(values, timestamps, size, null);
  }

  ObjectBatch carrying(ObjectKeys.Carried found) {
    return new ObjectBatch(values, timestamps, size, found);
  }

  public long timestamp(int record) {
    return timestamps == null ? NO_TIME : timestamps[record];
  }

  /** Each young collection has to copy the objects that wait. */
  @Override
  public int mostQueued() {
    return 2 * TARGET_SIZE;
  }

  @Override
  public ObjectBatch select(int[] positions, int count) {
    @Nullable Object[] selected = new Object[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[positions[i]];
    }
    if (timestamps == null) {
      return new ObjectBatch(selected, null, count);
    }
    long[] times = new long[count];
    for (int i = 0; i < count; i++) {
      times[i] = timestamps[positions[i]];
    }
    return new ObjectBatch(selected, times, count);
  }

  @Override
  public ObjectBatch slice(int from, int to) {
    if (from == 0) {
      return to == size ? this : new ObjectBatch(values, timestamps, to);
    }
    return new ObjectBatch(
        Arrays.copyOfRange(values, from, to),
        timestamps == null ? null : Arrays.copyOfRange(timestamps, from, to),
        to - from);
  }

  /** A batch that shares no changeable object with this one. */
  public ObjectBatch copy(Serializer<Object> serializer) {
    @Nullable Object[] copies = new Object[size];
    for (int i = 0; i < size; i++) {
      copies[i] = serializer.copy(values[i]);
    }
    return new ObjectBatch(copies, timestamps, size, keys);
  }
}
