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
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.sql.plan.StateDeclaration;
import java.util.Arrays;
import java.util.List;

/** Turns upserts, or changes that may repeat, into retractions, by keeping each key's last row. */
public final class NormalizeOperator implements Operator {
  private final StoredColumns columns;
  private final RowKeys primaryKey;
  private final RowKeyMatcher sameKey;
  private final RowCodec codec;
  private final long ttlMillis;
  private final ByteWriter written = new ByteWriter();
  private ValueTable latest;
  private RowEmitter out;

  public NormalizeOperator(StoredColumns columns, int[] keyColumns, long ttlMillis) {
    List<DataType> types = columns.types();
    this.columns = columns;
    this.primaryKey = new RowKeys(types, keyColumns);
    this.sameKey = new RowKeyMatcher(types, keyColumns);
    this.codec = new RowCodec(types);
    this.ttlMillis = ttlMillis;
  }

  @Override
  public void open(OperatorContext context) {
    latest = context.state().values("rows", ttlMillis);
    String restored = context.state().restoredSchema();
    if (restored != null) {
      columns.migrate(latest, StateDeclaration.ownSchema(restored));
    }
    out = new RowEmitter(columns.types(), context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    Keys keys = primaryKey.keys(rows);
    for (int row = 0; row < rows.size(); row++) {
      if (sameKey.startsUpdate(rows, row)) {
        continue;
      }
      boolean known = latest.seek(keys.get(row));
      if (Change.adds(rows.change(row))) {
        upsert(rows, row, known);
      } else if (known) {
        emitStored(Change.DELETE);
        latest.remove();
      }
    }
    out.flush();
  }

  private void upsert(RowBatch rows, int row, boolean known) {
    codec.write(rows, row, written.reset());
    if (known) {
      // Under a time to live, a repeated row must go on, to keep the state downstream alive.
      if (ttlMillis == 0 && isStored()) {
        return;
      }
      emitStored(Change.UPDATE_BEFORE);
    }
    latest.put(written);
    out.rows().addFrom(rows, row, 0);
    out.endRow(known ? Change.UPDATE_AFTER : Change.INSERT);
  }

  private boolean isStored() {
    int start = latest.valueOffset();
    return Arrays.equals(
        latest.valueArray(),
        start,
        start + latest.valueLength(),
        written.array(),
        0,
        written.size());
  }

  private void emitStored(byte change) {
    ByteReader stored = latest.value();
    codec.read(stored, out.rows(), 0);
    out.endRow(change);
  }
}
