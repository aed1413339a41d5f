package dev.millrace.sql.over;

import com.google.common.math.LongMath;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.stored.RowRewriter;
import java.util.List;

/** The arguments of the rows in each partition's bounded frame, oldest first. */
final class FrameRows {
  private final Frame frame;
  private final MapTable table;
  private final RowCodec codec;
  private final RowBatchBuilder taken;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter bytes = new ByteWriter();

  FrameRows(StateStore store, Frame frame, List<DataType> types) {
    this.frame = frame;
    table = store.sortedMaps("frame", StateStore.FOREVER);
    codec = new RowCodec(types);
    taken = new RowBatchBuilder(types);
  }

  /**
   * Adds the row with this number in its partition, and takes out those that it pushes out.
   *
   * @return how many rows were taken out since the last {@link #evicted}
   */
  int slide(Key key, long number, long time, RowBatch arguments, int row) {
    long position = frame.rows() ? number : time;
    long oldest = LongMath.saturatedSubtract(position, frame.preceding());
    for (table.scan(key); table.next(); table.remove()) {
      ByteReader in = table.value();
      if (in.readVarLong() >= oldest) {
        break;
      }
      take(in);
    }
    subkey.reset().writeOrderedLong(number);
    bytes.reset().writeVarLong(position);
    codec.write(arguments, row, bytes);
    table.seek(key, subkey);
    table.put(bytes);
    return taken.size();
  }

  RowBatch evicted() {
    return taken.build();
  }

  void remove(Key key) {
    table.removeAll(key);
  }

  /** Rewrites a partition's rows after an edit, and returns them. */
  RowBatch convert(Key key, RowRewriter rewriter) {
    for (table.scan(key); table.next(); ) {
      ByteReader in = table.value();
      bytes.reset().writeVarLong(in.readVarLong());
      rewriter.rewrite(in, 0, bytes);
      table.put(bytes);
      in = table.value();
      in.readVarLong();
      take(in);
    }
    return taken.build();
  }

  private void take(ByteReader in) {
    codec.read(in, taken, 0);
    taken.endRow(Change.INSERT);
  }
}
