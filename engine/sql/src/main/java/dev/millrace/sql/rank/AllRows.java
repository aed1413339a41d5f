package dev.millrace.sql.rank;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.sort.OrderedBytes;
import dev.millrace.sql.sort.SortKeys;
import dev.millrace.sql.stored.ArrivalOrder;
import dev.millrace.sql.stored.RowRewriter;
import java.util.Arrays;

/**
 * All rows of an updating input, in order. A subkey is the sort key, a place and the row, so that a
 * retraction finds its row in one step however many ties it has. The value is the number of copies
 * and the length of the sort key.
 *
 * <p>Ties therefore rank by their bytes. An edit that changes the columns would reorder them behind
 * the reader's back, so it pins each ranked row to its place. All other rows are unpinned.
 */
final class AllRows implements TopChanges.Entries {
  private static final byte UNPINNED = (byte) 0xFF;

  private final RankSpec spec;
  private final SortedTable table;
  private final SortKeys sortKeys;
  private final RowCodec codec;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter scratch = new ByteWriter();

  AllRows(RankSpec spec, StateStore state) {
    this.spec = spec;
    this.table = state.sortedMaps(spec.layout().table(), spec.ttlMillis());
    this.sortKeys = new SortKeys(spec.types(), spec.order());
    this.codec = new RowCodec(spec.types());
  }

  SortedTable table() {
    return table;
  }

  void add(Key key, RowBatch batch, int row) {
    int sortLength = writeSubkey(batch, row);
    addCopies(key, sortLength, 1);
  }

  /** A row that is not there has expired, and is ignored. */
  void retract(Key key, RowBatch batch, int row) {
    int sortLength = writeSubkey(batch, row);
    if (table.seek(key, subkey) || seekPinned(key, sortLength)) {
      setCopies(copies(table) - 1, sortLength);
    }
  }

  @Override
  public long copies(SortedTable entry) {
    return entry.value().readVarLong();
  }

  @Override
  public ByteReader row(SortedTable entry) {
    int sortLength = sortLength(entry);
    ByteReader rest = entry.subkey();
    rest.skip(sortLength);
    if (isUnpinned(rest)) {
      rest.skip(1);
    } else {
      OrderedBytes.readLong(rest);
    }
    return rest;
  }

  /** Takes over the rows that an earlier program stored with other columns. */
  void moveFrom(StateStore state, RowRewriter rewriter) {
    SortedTable old = state.sortedMaps(rewriter.from().table(), spec.ttlMillis());
    long end = spec.range().isConstant() ? spec.range().end() : Long.MAX_VALUE;
    PartitionRanks ranks = new PartitionRanks();
    old.scanAll();
    while (old.next()) {
      long copies = copies(old);
      int sortLength = sortLength(old);
      long rank = ranks.next(old.key(), copies);
      ByteReader sortKey = old.subkey();
      subkey.reset().write(sortKey.array(), sortKey.position(), sortLength);
      if (rank <= end) {
        OrderedBytes.writeLong(rank, subkey);
      } else {
        subkey.writeByte(UNPINNED);
      }
      rewriter.rewrite(row(old), 0, subkey);
      addCopies(old.key(), sortLength, copies);
      old.remove();
    }
  }

  private int writeSubkey(RowBatch batch, int row) {
    sortKeys.write(batch, row, subkey.reset());
    int sortLength = subkey.size();
    subkey.writeByte(UNPINNED);
    codec.write(batch, row, subkey);
    return sortLength;
  }

  private boolean seekPinned(Key key, int sortLength) {
    scratch.reset().write(subkey.array(), 0, sortLength);
    table.scanFrom(key, scratch);
    while (table.next()) {
      ByteReader rest = table.subkey();
      if (!ArrivalOrder.skipPrefix(rest, subkey.array(), sortLength) || isUnpinned(rest)) {
        return false;
      }
      OrderedBytes.readLong(rest);
      int at = rest.position();
      if (Arrays.equals(
          rest.array(), at, at + rest.remaining(), subkey.array(), sortLength + 1, subkey.size())) {
        return true;
      }
    }
    return false;
  }

  private void addCopies(Key key, int sortLength, long copies) {
    setCopies(copies + (table.seek(key, subkey) ? copies(table) : 0), sortLength);
  }

  private void setCopies(long copies, int sortLength) {
    if (copies == 0) {
      table.remove();
    } else {
      scratch.reset().writeVarLong(copies);
      scratch.writeVarLong(sortLength);
      table.put(scratch);
    }
  }

  private static int sortLength(SortedTable entry) {
    ByteReader value = entry.value();
    value.readVarLong();
    return value.readVarInt();
  }

  private static boolean isUnpinned(ByteReader place) {
    return place.array()[place.position()] == UNPINNED;
  }
}
