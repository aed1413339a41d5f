package dev.millrace.runtime.stream.batch;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The records of a Java stream. The arrays may be longer than the batch.
 *
 * @param timestamps each record's event time or {@link #NO_TIME}; null if none has one
 */
public record ObjectBatch(@Nullable Object[] values, long @Nullable [] timestamps, int size)
    implements Batch {
  public static final long NO_TIME = Long.MIN_VALUE;

  public long timestamp(int record) {
    return timestamps == null ? NO_TIME : timestamps[record];
  }

  @Override
  public ObjectBatch select(int[] positions, int count) {
    ObjectBatchBuilder selected = new ObjectBatchBuilder(count);
    for (int i = 0; i < count; i++) {
      selected.add(values[positions[i]], timestamp(positions[i]));
    }
    return selected.build();
  }

  @Override
  public ObjectBatch slice(int from, int to) {
    if (from == 0) {
      return new ObjectBatch(values, timestamps, to);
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
    return new ObjectBatch(copies, timestamps, size);
  }
}
