package dev.millrace.sql.stored;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;

/** Reads the event-time column of a batch. */
public final class EventTimes {
  private EventTimes() {}

  /**
   * @param reader the operation that needs the times, for the message if one is null
   */
  public static long[] of(RowBatch batch, int column, String reader) {
    Vector times = batch.column(column);
    for (int row = 0; times.nulls != null && row < batch.size(); row++) {
      if (times.isNull(row)) {
        throw new MillraceException(
            "A row reached %s with a null event time, as an outer join can leave it. Filter such rows out with IS NOT NULL."
                .formatted(reader));
      }
    }
    return batch.longs(column);
  }
}
