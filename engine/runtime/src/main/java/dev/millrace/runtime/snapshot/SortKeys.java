package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.ByteHash;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import java.util.Arrays;

/**
 * Writes the bytes by which one table's entries are ordered in a file, and reads those of any
 * table. They begin with the key group and the table; docs/snapshots.md has the layout.
 */
public final class SortKeys {
  static final int GROUP_BYTES = 2;
  private static final int TAG_AT = GROUP_BYTES + 1;
  private static final int SLICE_AT = TAG_AT + Long.BYTES;
  private static final int SLICED = 4;
  private static final int HASH_BYTES = 2;
  private static final int LONG_KEY = 0xFF;

  private final byte[] table;
  private final boolean timers;
  private final int maxParallelism;

  public SortKeys(TableId id, int maxParallelism) {
    this.table = label(id).array();
    this.timers = id.kind() == TableKind.TIMERS;
    this.maxParallelism = maxParallelism;
  }

  /** What stands for a table in a sort key. */
  public static Bytes label(TableId id) {
    Long slice = id.slice();
    ByteWriter out = new ByteWriter(SLICE_AT + Long.BYTES);
    out.writeByte(id.kind().ordinal() | (slice == null ? 0 : SLICED));
    out.writeLong(tag(id.family()));
    if (slice != null) {
      out.writeOrderedLong(slice);
    }
    return Bytes.of(out.toArray());
  }

  public static Bytes labelOf(byte[] sortKey) {
    return new Bytes(sortKey, GROUP_BYTES, labelEnd(sortKey) - GROUP_BYTES);
  }

  /** The part of a key's hash by which it is ordered within its key group. */
  public static int rank(int keyHash) {
    return keyHash >>> Short.SIZE;
  }

  /** Replaces the writer's content by what all entries of a key group begin with. */
  public ByteWriter ofGroup(int group, ByteWriter out) {
    writeShort(group, out.reset());
    out.write(table);
    return out;
  }

  /** Likewise for all entries of a key. Not for timers. */
  public ByteWriter ofKey(Key key, ByteWriter out) {
    return of(key, table, 0, 0, out);
  }

  /**
   * Likewise for one entry. A timer's subkey is its time, as an ordered long, and its namespace.
   */
  public ByteWriter of(Key key, byte[] subkey, int offset, int length, ByteWriter out) {
    ofGroup(KeyGroupRange.keyGroup(key.hash(), maxParallelism), out);
    int leading = timers ? Long.BYTES : 0;
    if (timers) {
      out.write(subkey, offset, leading);
    } else {
      writeShort(rank(key.hash()), out);
    }
    out.writeByte(Math.min(key.length(), LONG_KEY));
    if (key.length() >= LONG_KEY) {
      writeShort(key.length() >>> Short.SIZE, out);
      writeShort(key.length(), out);
    }
    out.write(key.array(), key.offset(), key.length());
    out.write(subkey, offset + leading, length - leading);
    return out;
  }

  public static int group(byte[] sortKey) {
    return (sortKey[0] & 0xFF) << Byte.SIZE | (sortKey[1] & 0xFF);
  }

  public static Key key(byte[] sortKey, Key view) {
    int at = keyLengthAt(sortKey);
    int start = at + ((sortKey[at] & 0xFF) == LONG_KEY ? 1 + Integer.BYTES : 1);
    return view.point(sortKey, start, keyEnd(sortKey) - start);
  }

  /** A view of the sort key, unless it is a timer's. */
  public static Bytes subkey(byte[] sortKey, int length) {
    int start = keyEnd(sortKey);
    if (!isTimer(sortKey)) {
      return new Bytes(sortKey, start, length - start);
    }
    byte[] joined = Arrays.copyOfRange(sortKey, start - Long.BYTES, length);
    System.arraycopy(sortKey, labelEnd(sortKey), joined, 0, Long.BYTES);
    return Bytes.of(joined);
  }

  /** What a floor is compared with: the slice, the timer's time, or else the given stamp. */
  public static long time(byte[] sortKey, long stamp) {
    return hasOwnTime(sortKey)
        ? Long.reverseBytes(Words.getLong(sortKey, SLICE_AT)) ^ Long.MIN_VALUE
        : stamp;
  }

  static boolean hasOwnTime(byte[] sortKey) {
    return isTimer(sortKey) || (sortKey[GROUP_BYTES] & SLICED) != 0;
  }

  static boolean isTimer(byte[] sortKey) {
    return sortKey[GROUP_BYTES] == TableKind.TIMERS.ordinal();
  }

  static int labelEnd(byte[] sortKey) {
    return (sortKey[GROUP_BYTES] & SLICED) == 0 ? SLICE_AT : SLICE_AT + Long.BYTES;
  }

  static int keyEnd(byte[] sortKey) {
    int at = keyLengthAt(sortKey);
    int length = sortKey[at] & 0xFF;
    return length < LONG_KEY
        ? at + 1 + length
        : at + 1 + Integer.BYTES + Integer.reverseBytes(Words.getInt(sortKey, at + 1));
  }

  static long tag(String family) {
    byte[] text = Bytes.of("#" + family).array();
    return (long) ByteHash.of(text, 0, text.length) << Integer.SIZE
        | Integer.toUnsignedLong(ByteHash.of(text, 1, text.length - 1));
  }

  static long tagOf(byte[] sortKey) {
    return Words.getLong(sortKey, TAG_AT);
  }

  /** Comes before all entries of a key group, and after all of earlier ones. */
  static byte[] startOf(int group) {
    return new byte[] {(byte) (group >>> Byte.SIZE), (byte) group};
  }

  private static int keyLengthAt(byte[] sortKey) {
    return labelEnd(sortKey) + (isTimer(sortKey) ? Long.BYTES : HASH_BYTES);
  }

  private static void writeShort(int value, ByteWriter out) {
    out.writeByte(value >>> Byte.SIZE);
    out.writeByte(value);
  }
}
