package dev.millrace.runtime.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Little-endian numbers at any offset of a byte array. */
public final class Words {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MOST_COPIED_BY_BYTE = 32;

  private Words() {}

  public static long getLong(byte[] array, int offset) {
    return (long) LONG.get(array, offset);
  }

  public static void setLong(byte[] array, int offset, long value) {
    LONG.set(array, offset, value);
  }

  public static int getInt(byte[] array, int offset) {
    return (int) INT.get(array, offset);
  }

  public static void setInt(byte[] array, int offset, int value) {
    INT.set(array, offset, value);
  }

  /**
   * For bytes that have just been written one by one. Before the processor can read those in one
   * piece, it must finish all earlier writes, which takes longer than a loop over a few.
   */
  public static void copyFresh(byte[] source, int from, byte[] target, int to, int length) {
    if (length > MOST_COPIED_BY_BYTE) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    for (int i = 0; i < length; i++) {
      target[to + i] = source[from + i];
    }
  }

  /** Most keys are one or two words long, for which a loop or a library call mispredicts. */
  public static boolean equal(byte[] left, int leftAt, byte[] right, int rightAt, int length) {
    if (length >= Long.BYTES
        || leftAt + Long.BYTES > left.length
        || rightAt + Long.BYTES > right.length) {
      return equalBeyondWord(left, leftAt, right, rightAt, length);
    }
    return ((getLong(left, leftAt) ^ getLong(right, rightAt)) & ~(-1L << (Byte.SIZE * length)))
        == 0;
  }

  /** In the order of unsigned bytes. Most sort keys differ in their first word. */
  public static int compare(
      byte[] left, int leftAt, int leftLength, byte[] right, int rightAt, int rightLength) {
    if (leftAt + Long.BYTES <= left.length && rightAt + Long.BYTES <= right.length) {
      long leftWord = leadingWord(left, leftAt, leftLength);
      long rightWord = leadingWord(right, rightAt, rightLength);
      if (leftWord != rightWord) {
        // The library's comparison branches, and is mispredicted in a search.
        long borrow = (~leftWord & rightWord) | (~(leftWord ^ rightWord) & (leftWord - rightWord));
        return (int) (borrow >> 63) | 1;
      }
    }
    return Arrays.compareUnsigned(
        left, leftAt, leftAt + leftLength, right, rightAt, rightAt + rightLength);
  }

  /** Big-endian, and padded with zeros. */
  private static long leadingWord(byte[] array, int at, int length) {
    long word = Long.reverseBytes(getLong(array, at));
    return length >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * length));
  }

  private static boolean equalBeyondWord(
      byte[] left, int leftAt, byte[] right, int rightAt, int length) {
    if (length < Long.BYTES || length > 2 * Long.BYTES) {
      return Arrays.equals(left, leftAt, leftAt + length, right, rightAt, rightAt + length);
    }
    long difference = getLong(left, leftAt) ^ getLong(right, rightAt);
    int last = length - Long.BYTES;
    return (difference | (getLong(left, leftAt + last) ^ getLong(right, rightAt + last))) == 0;
  }
}
