package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteHash;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.RowRewriter;
import dev.millrace.sql.stored.RowsByKey;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Stores the rows of an input that never takes one back, and whose rows the join never marks.
 * Nothing has to find such a row again, so those of one batch and key share an entry, a pack: each
 * after its length, under a subkey that is used once.
 *
 * <p>A pack does not notice equal rows, of which an input may have endless numbers. So a sample,
 * chosen by content, is still stored with {@link RowCounts}, and only a new row there earns room in
 * packs. They thus hold about as many rows as the input has distinct ones, at most.
 */
final class RowPacks {
  private static final int SAMPLED_ONE_IN = 32;
  private static final int FULL_BYTES = 1536;

  private final MapTable packs;
  private final MapTable counted;
  private final RowsByKey groups = new RowsByKey();
  private final RowCounts counts = new RowCounts();
  private final ByteWriter row = new ByteWriter();
  private final ByteWriter pack = new ByteWriter();
  private final ByteWriter subkey = new ByteWriter();

  /** Starts at random, far from the numbers of the key's earlier owners. */
  private long number = ThreadLocalRandom.current().nextLong();

  private long room;

  RowPacks(MapTable packs, MapTable counted) {
    this.packs = packs;
    this.counted = counted;
  }

  static boolean suit(JoinSpec spec, int input) {
    return spec.type().emitsPairs()
        && !spec.type().preserves(input)
        && !spec.side(input).updating();
  }

  static String table(RowLayout layout) {
    return layout.table() + "-packs";
  }

  /** Moves all packs into a new layout. */
  static void move(MapTable from, MapTable to, RowRewriter rewriter) {
    ByteWriter row = new ByteWriter();
    ByteWriter pack = new ByteWriter();
    for (from.scanAll(); from.next(); from.remove()) {
      pack.reset();
      for (ByteReader rows = from.value(); rows.remaining() > 0; ) {
        rewriter.rewrite(ByteReader.of(rows.readSized()), 0, row.reset());
        pack.writeSized(row.array(), 0, row.size());
      }
      ByteReader subkey = from.subkey();
      to.seek(from.key(), subkey.array(), subkey.position(), subkey.remaining());
      to.put(pack);
    }
  }

  void store(SideBatch batch) {
    groups.load(batch.keys());
    int[] members = groups.members();
    for (int group = 0; group < groups.size(); group++) {
      Key key = groups.key(group);
      int size = groups.list(group);
      for (int i = 0; i < size; i++) {
        if (batch.isJoinable(members[i])) {
          batch.write(members[i], row.reset());
          // A pack of one row saves no room, but does save asking the files for its equal.
          storeRow(key, size > 1 || !counted.isInMemory());
        }
      }
      closePack(key);
    }
  }

  private void storeRow(Key key, boolean worthPacking) {
    boolean sampled =
        worthPacking
            && (ByteHash.of(row.array(), 0, row.size()) + key.hash()) % SAMPLED_ONE_IN == 0;
    if (worthPacking && !sampled && room > 0) {
      room--;
      pack.writeSized(row.array(), 0, row.size());
      if (pack.size() >= FULL_BYTES) {
        closePack(key);
      }
      return;
    }
    counts.seek(counted, key, row);
    room += sampled && counts.copies == 0 ? SAMPLED_ONE_IN : 0;
    counts.copies++;
    counts.write(counted);
  }

  private void closePack(Key key) {
    if (pack.size() > 0) {
      subkey.reset().writeOrderedLong(number++);
      packs.addNew(key, subkey, pack);
      pack.reset();
    }
  }
}
