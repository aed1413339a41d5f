package dev.millrace.sql.over;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.row.VectorBuilder;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.StateStore;

/** For one LAG call, as many of each partition's latest values as its offset reaches. */
final class LagValues {
  private final OverCalls.Lag lag;
  private final DataType type;
  private final MapTable table;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter bytes = new ByteWriter();

  LagValues(StateStore store, OverCalls.Lag lag, DataType type) {
    this.lag = lag;
    this.type = type;
    table = store.sortedMaps(lag.label(), StateStore.FOREVER);
  }

  /**
   * Takes the row with this number in its partition.
   *
   * @param answers whether to add the call's result for it
   */
  void add(Key key, long number, RowBatch arguments, int row, boolean answers, VectorBuilder out) {
    long offset = arguments.longs(lag.offset())[row];
    if (offset < 0 || arguments.column(lag.offset()).isNull(row)) {
      throw new MillraceException(
          "%s was given the offset %s. Use an offset of 0 or more."
              .formatted(lag.label(), arguments.column(lag.offset()).get(row)));
    }
    subkey.reset().writeOrderedLong(number);
    ValueCodec.write(type, arguments.column(lag.value()), row, bytes.reset());
    table.seek(key, subkey);
    table.put(bytes);
    long surplus = table.size(key) - 1 - offset;
    table.scan(key);
    for (; table.next() && surplus > 0; surplus--) {
      table.remove();
    }
    if (answers && surplus < 0) {
      out.addFrom(arguments.column(lag.fallback()), row);
    } else if (answers) {
      ValueCodec.read(type, table.value(), out);
    }
  }

  void remove(Key key) {
    table.removeAll(key);
  }
}
