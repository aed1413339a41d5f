package dev.millrace.sql.rank;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.sort.SortKeys;
import java.util.Arrays;

/** Compares the rows of one batch with each other and with stored sort keys. */
final class RowOrder {
  private final SortKeys encoder;
  private final boolean newestFirst;
  private final ByteWriter bytes = new ByteWriter();
  private RowBatch batch = new RowBatch(new Vector[0], null, 0);
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private int[] scratch = new int[0];

  RowOrder(RankSpec spec) {
    this.encoder = new SortKeys(spec.types(), spec.order());
    this.newestFirst = spec.newestFirst();
  }

  void load(RowBatch rows) {
    batch = rows;
    if (starts.length < rows.size()) {
      starts = new int[rows.size()];
      ends = new int[rows.size()];
      scratch = new int[rows.size()];
    }
    Arrays.fill(starts, 0, rows.size(), -1);
    bytes.reset();
  }

  void writeKey(int row, ByteWriter out) {
    encode(row);
    out.write(bytes.array(), starts[row], ends[row] - starts[row]);
  }

  /** Whether a row ranks above an earlier one, whose sort key starts the given bytes. */
  boolean beats(int row, ByteReader earlier) {
    encode(row);
    int at = earlier.position();
    int length = Math.min(ends[row] - starts[row], earlier.remaining());
    int order =
        Arrays.compareUnsigned(
            bytes.array(), starts[row], starts[row] + length, earlier.array(), at, at + length);
    return order == 0 ? newestFirst : order < 0;
  }

  boolean beats(int row, int other) {
    encode(row);
    encode(other);
    byte[] keys = bytes.array();
    int order =
        Arrays.compareUnsigned(keys, starts[row], ends[row], keys, starts[other], ends[other]);
    return order == 0 ? newestFirst == (row > other) : order < 0;
  }

  int best(int[] rows, int count) {
    int best = rows[0];
    for (int i = 1; i < count; i++) {
      best = beats(rows[i], best) ? rows[i] : best;
    }
    return best;
  }

  /** Puts the best rows first, by merging. */
  void sort(int[] rows, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(rows, from, middle);
    sort(rows, middle, to);
    System.arraycopy(rows, from, scratch, from, middle - from);
    for (int left = from, right = middle, at = from; left < middle; at++) {
      rows[at] = right < to && beats(rows[right], scratch[left]) ? rows[right++] : scratch[left++];
    }
  }

  // Only on demand: the one row of a new partition is compared with nothing.
  private void encode(int row) {
    if (starts[row] < 0) {
      starts[row] = bytes.size();
      encoder.write(batch, row, bytes);
      ends[row] = bytes.size();
    }
  }
}
