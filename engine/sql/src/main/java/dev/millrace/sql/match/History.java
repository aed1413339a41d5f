package dev.millrace.sql.match;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.stored.RowRewriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a partition's candidates span, by number, each stored once. The row being matched
 * is read from its batch, and stored only if a candidate keeps it.
 */
final class History {
  private static final long NO_ROW = -1;

  /** The partition in hand. */
  final Key key = new Key();

  private final List<DataType> types;
  private final MapTable table;
  private final RowCodec codec;
  private final RowBatchBuilder gathered;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter bytes = new ByteWriter();
  private RowBatch batch = new RowBatch(new Vector[0], null, 0);
  private int row;
  private long current = NO_ROW;

  History(StateStore store, List<DataType> types) {
    this.types = types;
    table = store.sortedMaps("matched rows", StateStore.FOREVER);
    codec = new RowCodec(types);
    gathered = new RowBatchBuilder(types);
  }

  void begin(long number, RowBatch rows, int position) {
    current = number;
    batch = rows;
    row = position;
  }

  void end(boolean keep) {
    if (keep) {
      codec.write(batch, row, bytes.reset());
      seek(current);
      table.put(bytes);
    }
    current = NO_ROW;
  }

  @Nullable Object value(long number, int column) {
    if (number == current) {
      return batch.column(column).get(row);
    }
    ByteReader in = seek(number);
    for (int i = 0; i < column; i++) {
      ValueCodec.read(types.get(i), in);
    }
    return ValueCodec.read(types.get(column), in);
  }

  RowBatch gather(long first, int count) {
    for (long number = first; number < first + count; number++) {
      if (number == current) {
        gathered.addFrom(batch, row, 0);
      } else {
        codec.read(seek(number), gathered, 0);
      }
      gathered.endRow(Change.INSERT);
    }
    return gathered.build();
  }

  void dropBefore(long number) {
    for (table.scan(key); table.next() && table.subkey().readOrderedLong() < number; ) {
      table.remove();
    }
  }

  void convert(RowRewriter rewriter) {
    rewriter.rewriteValues(table, 0);
  }

  private ByteReader seek(long number) {
    subkey.reset().writeOrderedLong(number);
    table.seek(key, subkey);
    return table.value();
  }
}
