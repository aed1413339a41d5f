package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.sql.expression.RowFilter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The batch that one input of a join is working on, with its keys and joinable rows. */
final class SideBatch {
  private final JoinSide side;
  private final RowKeys extractor;
  private final RowCodec codec;
  private final @Nullable RowFilter filter;
  private RowBatch rows = new RowBatch(new Vector[0], null, 0);
  private Keys keys = new Keys();
  private int[] passed = new int[0];
  private boolean[] joinable = new boolean[0];
  private boolean allJoinable;

  SideBatch(JoinSide side) {
    this.side = side;
    this.extractor = new RowKeys(side.types(), side.keys());
    this.codec = new RowCodec(side.layout().types());
    this.filter = side.joinable() == null ? null : side.joinable().get();
  }

  void load(RowBatch batch) {
    keys = extractor.keys(batch);
    rows = batch.project(side.stored());
    codec.prefetch(rows);
    allJoinable = true;
    if (filter != null) {
      if (passed.length < batch.size()) {
        passed = new int[batch.size()];
        joinable = new boolean[batch.size()];
      }
      int count = filter.select(batch, passed);
      allJoinable = count == batch.size();
      Arrays.fill(joinable, 0, batch.size(), false);
      for (int i = 0; i < count; i++) {
        joinable[passed[i]] = true;
      }
    }
  }

  Keys keys() {
    return keys;
  }

  /** The stored columns. */
  RowBatch rows() {
    return rows;
  }

  boolean isJoinable(int row) {
    return allJoinable || joinable[row];
  }

  /** Points the caller's own view at a row's key, so that several tables can stand on keys. */
  Key key(int row, Key view) {
    Key key = keys.get(row);
    return view.point(key.array(), key.offset(), key.length(), key.hash());
  }

  void write(int row, ByteWriter out) {
    codec.write(rows, row, out);
  }
}
