package dev.millrace.sql.sort;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;

/** Forms of single values whose unsigned bytes ascend with the values, and which end themselves. */
public final class OrderedBytes {
  private static final int ZERO_HEAD = 0x80;
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private OrderedBytes() {}

  /** A byte with the sign and length, never 0x00 or 0xFF, then the bytes that matter. */
  public static void writeLong(long value, ByteWriter out) {
    int length = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) >>> 3;
    byte[] array = out.reserve(1 + Long.BYTES);
    int at = out.size();
    array[at] = (byte) (value < 0 ? ZERO_HEAD - 1 - length : ZERO_HEAD + length);
    Words.setLong(array, at + 1, Long.reverseBytes(value << (Long.SIZE - 8 * length)));
    out.setSize(at + 1 + length);
  }

  public static long readLong(ByteReader in) {
    int head = in.readByte() & 0xFF;
    long value = head < ZERO_HEAD ? -1 : 0;
    for (int left = head < ZERO_HEAD ? ZERO_HEAD - 1 - head : head - ZERO_HEAD; left > 0; left--) {
      value = (value << 8) | (in.readByte() & 0xFF);
    }
    return value;
  }

  /** The two zeros are equal, and NaN is above all else. */
  static void writeDouble(double value, ByteWriter out) {
    long bits = Double.doubleToLongBits(value + 0.0);
    out.writeOrderedLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
  }

  /** A zero byte becomes 0x00 0xFF, and 0x00 0x00 ends the value. */
  static void writeBytes(byte[] source, int offset, int length, ByteWriter out) {
    int end = offset + length;
    for (int at = offset; ; ) {
      int zero = findZero(source, at, end);
      out.write(source, at, zero - at);
      out.writeByte(0);
      if (zero == end) {
        out.writeByte(0);
        return;
      }
      out.writeByte(0xFF);
      at = zero + 1;
    }
  }

  static void invert(byte[] array, int from, int to) {
    for (int i = from; i < to; i++) {
      array[i] = (byte) ~array[i];
    }
  }

  /** The first place of a zero byte, or {@code to}; looks at eight at a time. */
  private static int findZero(byte[] array, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = Words.getLong(array, at);
      long zeros = (word - LOW_BITS) & ~word & HIGH_BITS;
      if (zeros != 0) {
        return at + (Long.numberOfTrailingZeros(zeros) >>> 3);
      }
    }
    while (at < to && array[at] != 0) {
      at++;
    }
    return at;
  }
}
