package dev.millrace.sql.basic;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import java.util.Arrays;
import java.util.List;

/** Finds the two halves of an update that leaves some key columns alone. For one thread. */
public final class RowKeyMatcher {
  private final RowCodec key;
  private final ByteWriter bytes = new ByteWriter();

  public RowKeyMatcher(List<DataType> types, int[] keyColumns) {
    key = new RowCodec(types, keyColumns);
  }

  /** Whether this row is an UPDATE_BEFORE whose UPDATE_AFTER is the next one. */
  boolean startsUpdate(RowBatch rows, int row) {
    return row + 1 < rows.size() && isUpdate(rows, row, rows, row + 1);
  }

  boolean isUpdate(RowBatch before, int beforeRow, RowBatch after, int afterRow) {
    if (before.change(beforeRow) != Change.UPDATE_BEFORE
        || after.change(afterRow) != Change.UPDATE_AFTER) {
      return false;
    }
    key.write(before, beforeRow, bytes.reset());
    int middle = bytes.size();
    key.write(after, afterRow, bytes);
    return Arrays.equals(bytes.array(), 0, middle, bytes.array(), middle, bytes.size());
  }
}
