package dev.millrace.sql.window;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.sql.aggregate.AggregateLayout;
import dev.millrace.sql.aggregate.function.Aggregator;
import java.util.ArrayList;
import java.util.List;

/** Emits a closed window's rows: the keys, the results, then the three window columns. */
final class WindowResults {
  private final WindowRows rows;
  private final RowCodec keyCodec;
  private final int keyCount;
  private final ByteReader reader = new ByteReader();

  WindowResults(AggregateLayout layout, WindowSpec spec, Output output) {
    List<DataType> types = new ArrayList<>(layout.keyTypes());
    types.addAll(layout.aggregates().resultTypes());
    rows = new WindowRows(types, spec, output);
    keyCodec = layout.keyCodec();
    keyCount = layout.keyCount();
  }

  /** Emits nothing for a group whose rows were all taken back. */
  void emit(Aggregator aggregator, int group, long start, long end) {
    if (aggregator.rowCount(group) > 0) {
      keyCodec.read(aggregator.groups().key(group).into(reader), rows.builder(), 0);
      aggregator.result(group, rows.builder(), keyCount);
      rows.endRow(Change.INSERT, start, end);
    }
  }

  void flush() {
    rows.flush();
  }
}
