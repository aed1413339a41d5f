package dev.millrace.sql.rank;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.stored.EncodedRows;
import java.util.Arrays;

/** Emits stored rows, with their ranks if the query reads them. */
final class RankOutput {
  private final Output output;
  private final boolean numbered;
  private final EncodedRows rows;
  private final long[] ranks = new long[Batch.TARGET_SIZE];
  private final byte[] changes = new byte[Batch.TARGET_SIZE];
  private boolean onlyInserts = true;

  RankOutput(RankSpec spec, Output output) {
    this.output = output;
    this.numbered = spec.numbered();
    this.rows = new EncodedRows(spec.types());
  }

  void add(ByteReader row, long rank, byte change) {
    ranks[rows.size()] = rank;
    changes[rows.size()] = change;
    onlyInserts &= change == Change.INSERT;
    rows.add(row);
    if (rows.isFull()) {
      flush();
    }
  }

  void flush() {
    int count = rows.size();
    if (count > 0) {
      RowBatch batch =
          new RowBatch(rows.take(), onlyInserts ? null : Arrays.copyOf(changes, count), count);
      onlyInserts = true;
      output.emit(numbered ? withRanks(batch, ranks) : batch);
    }
  }

  /** Appends a copy of the ranks as a column. */
  static RowBatch withRanks(RowBatch batch, long[] ranks) {
    Vector[] columns = Arrays.copyOf(batch.columns(), batch.columns().length + 1);
    columns[columns.length - 1] = new LongVector(Arrays.copyOf(ranks, batch.size()), null);
    return new RowBatch(columns, batch.changes(), batch.size());
  }
}
