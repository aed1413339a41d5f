package dev.millrace.runtime.bytes;

import java.util.Arrays;
import java.util.Objects;

/** Reads what a {@link ByteWriter} wrote. It can be pointed at other bytes and used again. */
public final class ByteReader {
  private byte[] array = new byte[0];
  private int position;
  private int end;

  public static ByteReader of(byte[] array) {
    return new ByteReader().point(array, 0, array.length);
  }

  public ByteReader point(byte[] source, int offset, int length) {
    array = source;
    position = offset;
    end = offset + length;
    return this;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Steps over bytes, and returns the position at which they begin. */
  public int skip(int length) {
    int start = position;
    position += length;
    return start;
  }

  public byte readByte() {
    return array[position++];
  }

  public long readLong() {
    return Words.getLong(array, skip(Long.BYTES));
  }

  public long readOrderedLong() {
    return Long.reverseBytes(readLong()) ^ Long.MIN_VALUE;
  }

  public long readVarLong() {
    byte first = array[position++];
    long bits = first >= 0 ? first : readSevenBitsAfter(first);
    return (bits >>> 1) ^ -(bits & 1);
  }

  public int readVarInt() {
    return Math.toIntExact(readVarLong());
  }

  private long readSevenBitsAfter(byte first) {
    long bits = first & 0x7F;
    int at = position;
    byte next;
    int shift = 0;
    do {
      next = array[at++];
      bits |= (next & 0x7FL) << (shift += 7);
    } while (next < 0);
    position = at;
    return bits;
  }

  /** Reads how many things follow, each of at least a byte. It is safe to make room for them. */
  public int readLength() {
    return checkLength(readVarInt());
  }

  public int checkLength(int length) {
    Objects.checkFromIndexSize(position, length, array.length);
    return length;
  }

  /** Reads a length, then a copy of so many bytes. */
  public byte[] readSized() {
    int length = readLength();
    int start = skip(length);
    return Arrays.copyOfRange(array, start, start + length);
  }
}
