package dev.millrace.sql.basic;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.SortedTable;
import java.util.Arrays;
import java.util.List;

/**
 * Makes upserts of changes that may arrive out of order for their primary key. It keeps the rows of
 * each key that have not been retracted, numbered by arrival, and shows the newest.
 */
public final class MaterializeOperator implements Operator {
  private final List<DataType> types;
  private final RowKeys primaryKey;
  private final RowKeyMatcher sameKey;
  private final RowCodec codec;
  private final long ttlMillis;
  private final ByteWriter written = new ByteWriter();
  private final ByteWriter number = new ByteWriter();
  private final ByteReader reader = new ByteReader();
  private SortedTable live;
  private RowEmitter out;

  public MaterializeOperator(List<DataType> types, int[] keyColumns, long ttlMillis) {
    this.types = types;
    this.primaryKey = new RowKeys(types, keyColumns);
    this.sameKey = new RowKeyMatcher(types, keyColumns);
    this.codec = new RowCodec(types);
    this.ttlMillis = ttlMillis;
  }

  @Override
  public void open(OperatorContext context) {
    live = context.state().sortedMaps("rows", ttlMillis);
    out = new RowEmitter(types, context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    Keys keys = primaryKey.keys(rows);
    int row = 0;
    while (row < rows.size()) {
      Key key = keys.get(row);
      if (Change.adds(rows.change(row))) {
        add(key, rows, row);
      } else if (sameKey.startsUpdate(rows, row)) {
        // Adding first spares the sink a delete between the two halves.
        add(key, rows, row + 1);
        retract(key, rows, row++);
      } else {
        retract(key, rows, row);
      }
      row++;
    }
    out.flush();
  }

  private void add(Key key, RowBatch rows, int row) {
    live.scanBackward(key);
    boolean replaces = live.next();
    long next = replaces ? live.subkey().readOrderedLong() + 1 : 0;
    number.reset().writeOrderedLong(next);
    codec.write(rows, row, written.reset());
    live.seek(key, number);
    live.put(written);
    out.rows().addFrom(rows, row, 0);
    out.endRow(replaces ? Change.UPDATE_AFTER : Change.INSERT);
  }

  private void retract(Key key, RowBatch rows, int row) {
    codec.write(rows, row, written.reset());
    live.scan(key);
    // Finding none means that the row has expired, and so has been left standing in the sink.
    while (live.next()) {
      int start = live.valueOffset();
      if (Arrays.equals(
          live.valueArray(),
          start,
          start + live.valueLength(),
          written.array(),
          0,
          written.size())) {
        live.remove();
        if (!live.next()) {
          showNewest(key);
        }
        return;
      }
    }
  }

  private void showNewest(Key key) {
    live.scanBackward(key);
    boolean any = live.next();
    codec.read(
        any ? live.value() : reader.point(written.array(), 0, written.size()), out.rows(), 0);
    out.endRow(any ? Change.UPDATE_AFTER : Change.DELETE);
  }
}
