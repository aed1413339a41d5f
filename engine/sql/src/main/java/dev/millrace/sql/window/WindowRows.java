package dev.millrace.sql.window;

import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowEmitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Emits rows that end with window_start, window_end and window_time. */
final class WindowRows {
  private final RowEmitter emitter;
  private final WindowClock clock;
  private final int startColumn;
  private long lastEnd = Long.MIN_VALUE;
  private long lastWindowTime;

  WindowRows(List<DataType> leadingTypes, WindowSpec spec, Output output) {
    List<DataType> types = new ArrayList<>(leadingTypes);
    types.addAll(Collections.nCopies(3, DataType.TIMESTAMP_MILLIS));
    emitter = new RowEmitter(types, output);
    clock = spec.newClock();
    startColumn = leadingTypes.size();
  }

  /** Takes the leading values of the next row. */
  RowBatchBuilder builder() {
    return emitter.rows();
  }

  void endRow(byte change, long start, long end) {
    if (end != lastEnd) {
      lastEnd = end;
      lastWindowTime = clock.windowTime(end);
    }
    emitter.column(startColumn).addLong(start);
    emitter.column(startColumn + 1).addLong(end);
    emitter.column(startColumn + 2).addLong(lastWindowTime);
    emitter.endRow(change);
  }

  void flush() {
    emitter.flush();
  }
}
