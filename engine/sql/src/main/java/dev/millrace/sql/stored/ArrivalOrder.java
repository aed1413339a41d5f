package dev.millrace.sql.stored;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.sql.sort.OrderedBytes;
import java.util.Arrays;

/**
 * Keeps rows with equal sort keys apart, by ending each subkey with a number. The rows of one sort
 * key must be removed last to first, or all together.
 */
public final class ArrivalOrder {
  private ArrivalOrder() {}

  /** Completes the subkey, and stands on a new entry after all with the same sort key. */
  public static void seekLast(SortedTable table, Key key, ByteWriter subkey) {
    int length = subkey.size();
    OrderedBytes.writeLong(0, subkey);
    if (table.seek(key, subkey)) {
      subkey.setSize(length);
      subkey.writeByte(0xFF);
      table.scanBackwardFrom(key, subkey);
      seekBeside(table, key, subkey, length, 1);
    }
  }

  /** Completes the subkey, and stands on a new entry before all with the same sort key. */
  public static void seekFirst(SortedTable table, Key key, ByteWriter subkey) {
    table.scanFrom(key, subkey);
    seekBeside(table, key, subkey, subkey.size(), -1);
  }

  /** If the subkey starts with the given bytes, steps over them and says so. */
  public static boolean skipPrefix(ByteReader subkey, byte[] prefix, int length) {
    int at = subkey.position();
    boolean starts =
        subkey.remaining() >= length
            && Arrays.equals(subkey.array(), at, at + length, prefix, 0, length);
    subkey.skip(starts ? length : 0);
    return starts;
  }

  private static void seekBeside(
      SortedTable table, Key key, ByteWriter subkey, int length, int step) {
    long number = 0;
    if (table.next()) {
      ByteReader neighbour = table.subkey();
      if (skipPrefix(neighbour, subkey.array(), length)) {
        number = OrderedBytes.readLong(neighbour) + step;
      }
    }
    subkey.setSize(length);
    OrderedBytes.writeLong(number, subkey);
    table.seek(key, subkey);
  }
}
