package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.sql.stored.RowRewriter;

/**
 * The value of an entry whose subkey is a row. A join stores equal rows once, which also lets a
 * retraction find its row in one step. The common value, one copy and nothing else, is empty.
 */
final class RowCounts {
  long copies;

  /** How many rows of the other input match the row. */
  long partners;

  /**
   * In a regular join, the copies that are in the result on their own. Expiry can make this differ
   * from what the partners suggest. In an interval join, the copies that have found no partner.
   */
  long alone;

  private final ByteWriter value = new ByteWriter();

  /** Stands on a row and reads its counts, which are zero if it is not stored. */
  void seek(MapTable table, Key key, ByteWriter subkey) {
    if (table.seek(key, subkey)) {
      read(table);
    } else {
      copies = 0;
      partners = 0;
      alone = 0;
    }
  }

  void read(MapTable entry) {
    if (entry.valueLength() == 0) {
      copies = 1;
      partners = 0;
      alone = 0;
    } else {
      ByteReader in = entry.value();
      copies = in.readVarLong();
      partners = in.readVarLong();
      alone = in.readVarLong();
    }
  }

  /** Removes the entry if no copy is left. */
  void write(MapTable entry) {
    if (copies == 0) {
      entry.remove();
    } else if (copies == 1 && partners == 0 && alone == 0) {
      entry.edit(0);
    } else {
      value.reset().writeVarLong(copies);
      value.writeVarLong(partners);
      value.writeVarLong(alone);
      entry.put(value);
    }
  }

  /** Moves all rows into a new layout, in which some may have become equal. */
  static void move(MapTable from, MapTable to, int prefix, RowRewriter rewriter) {
    RowCounts moved = new RowCounts();
    RowCounts merged = new RowCounts();
    ByteWriter subkey = new ByteWriter();
    from.scanAll();
    while (from.next()) {
      moved.read(from);
      rewriter.rewrite(from.subkey(), prefix, subkey.reset());
      merged.seek(to, from.key(), subkey);
      merged.copies += moved.copies;
      merged.partners = Math.max(merged.partners, moved.partners);
      merged.alone += moved.alone;
      merged.write(to);
      from.remove();
    }
  }
}
