package dev.millrace.sql.basic;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.connector.EventTime;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.expression.Projection;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Applies a table's WATERMARK clause to the rows that its source reads. */
public final class RowEventTime implements EventTime {
  private final String table;
  private final String column;
  private final Projection timeAndWatermark;
  private final boolean appendsTime;

  /**
   * Makes one for a split.
   *
   * @param appendsTime whether the time is computed, and so becomes a last column
   */
  public RowEventTime(
      String table, String column, Projection timeAndWatermark, boolean appendsTime) {
    this.table = table;
    this.column = column;
    this.timeAndWatermark = timeAndWatermark;
    this.appendsTime = appendsTime;
  }

  @Override
  public Timed assign(Batch read) {
    RowBatch rows = (RowBatch) read;
    RowBatch computed = timeAndWatermark.apply(rows);
    LongVector time = (LongVector) computed.column(0);
    if (lacksTime(rows, time)) {
      throw new MillraceException(
          ("The rowtime field '%s' of table '%s' is null in a row, and should not be null. Mend the"
                  + " data, or put the WATERMARK on a computed column that replaces nulls.")
              .formatted(column, table));
    }
    return new Timed(
        appendsTime ? with(rows, time) : rows,
        time.values,
        withoutNulls((LongVector) computed.column(1), rows.size()));
  }

  /** A tombstone has only its key, and takes the time of the row that it deletes. */
  private static boolean lacksTime(RowBatch rows, Vector time) {
    return time.nulls != null
        && IntStream.range(0, rows.size())
            .anyMatch(row -> time.isNull(row) && rows.change(row) != Change.DELETE);
  }

  private static RowBatch with(RowBatch rows, Vector last) {
    Vector[] columns = Arrays.copyOf(rows.columns(), rows.columns().length + 1);
    columns[columns.length - 1] = last;
    return new RowBatch(columns, rows.changes(), rows.size());
  }

  private static long[] withoutNulls(LongVector watermarks, int size) {
    if (watermarks.nulls == null) {
      return watermarks.values;
    }
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      values[row] = watermarks.isNull(row) ? Long.MIN_VALUE : watermarks.values[row];
    }
    return values;
  }
}
