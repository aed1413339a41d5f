package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import dev.millrace.sql.stored.EncodedRows;
import java.util.Arrays;
import java.util.List;

/**
 * Builds result rows from the rows of one input's batch, which are not copied, and stored partners
 * from the other input. It must be flushed before that batch changes.
 */
final class JoinOutput {
  private static final int NO_ROW = -1;

  private final Output output;
  private final SideBatch batch;
  private final boolean ownIsLeft;
  private final List<DataType> ownTypes;
  private final EncodedRows partners;
  private final int[] rows = new int[Batch.TARGET_SIZE];
  private final byte[] changes = new byte[Batch.TARGET_SIZE];
  private boolean padded;
  private boolean onlyInserts = true;
  private boolean inStep = true;

  JoinOutput(JoinSpec spec, int input, SideBatch batch, Output output) {
    this.output = output;
    this.batch = batch;
    this.ownIsLeft = input == 0;
    this.ownTypes = emittedTypes(spec, input);
    this.partners = new EncodedRows(emittedTypes(spec, 1 - input));
  }

  void pair(int row, ByteReader partner, long times, byte change) {
    for (long i = 0; i < times; i++) {
      partners.add(partner);
      end(row, change);
    }
  }

  void alone(int row, long times, byte change) {
    for (long i = 0; i < times; i++) {
      partners.addNulls();
      end(row, change);
    }
  }

  void partnerAlone(ByteReader partner, long times, byte change) {
    pair(NO_ROW, partner, times, change);
  }

  void flush() {
    int count = partners.size();
    if (count == 0) {
      return;
    }
    Vector[] own = new Vector[ownTypes.size()];
    Arrays.setAll(own, column -> ownColumn(column, count));
    Vector[] other = partners.take();
    RowBatch result =
        new RowBatch(
            ownIsLeft ? concat(own, other) : concat(other, own),
            onlyInserts ? null : Arrays.copyOf(changes, count),
            count);
    padded = false;
    onlyInserts = true;
    inStep = true;
    output.emit(result);
  }

  static Vector[] concat(Vector[] left, Vector[] right) {
    Vector[] both = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, both, left.length, right.length);
    return both;
  }

  private void end(int row, byte change) {
    int at = partners.size() - 1;
    rows[at] = row;
    changes[at] = change;
    padded |= row == NO_ROW;
    onlyInserts &= change == Change.INSERT;
    inStep &= row == at;
    if (partners.isFull()) {
      flush();
    }
  }

  private Vector ownColumn(int column, int count) {
    if (!padded) {
      Vector values = batch.rows().column(column);
      return inStep ? values : values.select(rows, count);
    }
    VectorBuilder values = new VectorBuilder(ownTypes.get(column).layout(), count);
    for (int i = 0; i < count; i++) {
      if (rows[i] == NO_ROW) {
        values.addNull();
      } else {
        values.addFrom(batch.rows().column(column), rows[i]);
      }
    }
    return values.build();
  }

  private static List<DataType> emittedTypes(JoinSpec spec, int input) {
    return input == 0 || spec.type().emitsPairs() ? spec.side(input).types() : List.of();
  }
}
