package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.sql.stored.EncodedRows;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stored partners of each row of a batch. With a condition, it gathers a batch of
 * candidates, from many rows or from part of one hot key, tests them at once, and then reports the
 * matches. Either way the visitor is called in the order of the rows.
 */
final class Prober {
  /** Told about each row and its partners. Only {@link #edit} lets it change their table. */
  interface Visitor {
    /** Whether to look for partners. It may be asked before earlier rows have begun. */
    boolean wantsPartners(int row);

    /** False passes over the row, with no further call for it. */
    default boolean begin(int row) {
      return true;
    }

    /** False says that no more partners are wanted for the row. */
    boolean match(int row, ByteReader partner, long copies);

    void end(int row);
  }

  /** Limits a row's partners to those whose subkeys begin with a time near its own. */
  record TimeRange(long[] times, long from, long to) {}

  private final SideBatch batch;
  private final Visitor visitor;
  private final @Nullable PairFilter filter;
  private final EncodedRows candidates;
  private final int[] candidateRows = new int[Batch.TARGET_SIZE];
  private final long[] candidateCopies = new long[Batch.TARGET_SIZE];
  private final int[] passed = new int[Batch.TARGET_SIZE];
  private final RowCounts counts = new RowCounts();
  private final Key scanKey = new Key();
  private final Key editKey = new Key();
  private final ByteWriter position = new ByteWriter();
  private final ByteReader partner = new ByteReader();

  private final ByteReader pack = new ByteReader();
  private int prefix;
  private int candidate;
  private boolean scanLost;
  // The last row that has begun, whether it still has to end, and whether it takes more partners.
  private int current;
  private boolean open;
  private boolean wantsMore;

  Prober(JoinSpec spec, int input, SideBatch batch, Visitor visitor) {
    this.batch = batch;
    this.visitor = visitor;
    this.filter = spec.condition() == null ? null : new PairFilter(spec.condition(), input);
    this.candidates = new EncodedRows(spec.side(1 - input).layout().types());
  }

  /**
   * @param table sorted if there is a range or the visitor edits it, since a scan that was left for
   *     an edit has to find its place again
   */
  void probe(MapTable table, @Nullable TimeRange range) {
    probe(table, null, range);
  }

  /** Likewise with further partners in {@link RowPacks}, which go with no range and no edit. */
  void probe(MapTable table, @Nullable MapTable packs, @Nullable TimeRange range) {
    prefix = range == null ? 0 : Long.BYTES;
    table.prefetch(batch.keys());
    MapTable packed = packs != null && packs.mayHaveAny() ? packs : null;
    if (packed != null) {
      packed.prefetch(batch.keys());
    }
    current = -1;
    open = false;
    int size = batch.rows().size();
    for (int row = 0; row < size; row++) {
      if (filter == null) {
        advanceTo(row);
      }
      if ((filter != null || wantsMore) && visitor.wantsPartners(row)) {
        if (scan(table, row, range) && packed != null) {
          scanPacks(packed, row);
        }
      }
    }
    testCandidates();
    advanceTo(size - 1);
    endRow();
  }

  /**
   * Makes the table stand on the partner that is being reported; false if it is gone. Writing to
   * the entry invalidates the partner's bytes.
   */
  boolean edit(MapTable table) {
    if (filter == null) {
      return true;
    }
    scanLost = true;
    return table.seek(
        batch.key(candidateRows[candidate], editKey),
        partner.array(),
        partner.position() - prefix,
        partner.remaining() + prefix);
  }

  /** Tells whether more partners are wanted. */
  private boolean scan(MapTable table, int row, @Nullable TimeRange range) {
    batch.key(row, scanKey);
    if (range == null) {
      table.scan(scanKey);
    } else {
      position.reset().writeOrderedLong(range.times[row] + range.from);
      ((SortedTable) table).scanFrom(scanKey, position);
    }
    while (table.next()) {
      counts.read(table);
      ByteReader subkey = table.subkey();
      partner.point(subkey.array(), subkey.position() + prefix, subkey.remaining() - prefix);
      if (range != null && subkey.readOrderedLong() > range.times[row] + range.to) {
        break;
      }
      if (!offer(table, row, counts.copies)) {
        return false;
      }
    }
    return true;
  }

  private void scanPacks(MapTable packs, int row) {
    for (packs.scan(scanKey); packs.next(); ) {
      pack.point(packs.valueArray(), packs.valueOffset(), packs.valueLength());
      while (pack.remaining() > 0) {
        int length = pack.readLength();
        partner.point(pack.array(), pack.skip(length), length);
        if (!offer(packs, row, 1)) {
          return;
        }
      }
    }
  }

  private boolean offer(MapTable table, int row, long copies) {
    return filter == null ? visitor.match(row, partner, copies) : gather(table, row, copies);
  }

  private boolean gather(MapTable table, int row, long copies) {
    int start = partner.position() - prefix;
    int length = partner.remaining() + prefix;
    candidateRows[candidates.size()] = row;
    candidateCopies[candidates.size()] = copies;
    candidates.add().write(partner.array(), start, length);
    if (!candidates.isFull()) {
      return true;
    }
    position.reset().write(partner.array(), start, length);
    position.writeByte(0);
    scanLost = false;
    testCandidates();
    advanceTo(row);
    if (scanLost) {
      ((SortedTable) table).scanFrom(scanKey, position);
    }
    return wantsMore;
  }

  private void testCandidates() {
    if (filter == null || candidates.size() == 0) {
      return;
    }
    int count = filter.select(batch.rows(), candidateRows, candidates, prefix, passed);
    for (int i = 0; i < count; i++) {
      candidate = passed[i];
      advanceTo(candidateRows[candidate]);
      if (wantsMore) {
        candidates.get(candidate, partner).skip(prefix);
        wantsMore = visitor.match(current, partner, candidateCopies[candidate]);
      }
    }
    candidates.clear();
  }

  private void advanceTo(int row) {
    while (current < row) {
      endRow();
      open = visitor.begin(++current);
      wantsMore = open;
    }
  }

  private void endRow() {
    if (open) {
      open = false;
      visitor.end(current);
    }
  }
}
