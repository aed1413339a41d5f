package dev.millrace.runtime.bytes;

import dev.millrace.api.MillraceException;
import java.util.Arrays;

/** A growing byte array, meant to be reset and used again. {@link ByteReader} reads it back. */
public final class ByteWriter {
  private static final int MAX_SIZE = Integer.MAX_VALUE - 16;
  private static final int LONGEST_NUMBER = 10;

  private byte[] array;
  private int size;

  public ByteWriter() {
    this(64);
  }

  public ByteWriter(int capacity) {
    array = new byte[capacity];
  }

  /** The backing array, valid until the next write. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public ByteWriter reset() {
    size = 0;
    return this;
  }

  /** Sets the size, after writing straight into the array or to take bytes back. */
  public void setSize(int newSize) {
    size = newSize;
  }

  /** Makes room for so many more bytes, and returns the backing array. */
  public byte[] reserve(int bytes) {
    if (bytes > array.length - size) {
      grow(bytes);
    }
    return array;
  }

  /** Apart from {@link #reserve}, which must stay small enough to be compiled into its callers. */
  private void grow(int bytes) {
    long needed = (long) size + bytes;
    if (needed > MAX_SIZE) {
      throw new MillraceException(
          "A value or a batch would take %d bytes, and the limit is 2 GiB. Make the records smaller."
              .formatted(needed));
    }
    array = Arrays.copyOf(array, (int) Math.max(needed, Math.min(2L * array.length, MAX_SIZE)));
  }

  public void writeByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  public void writeLong(long value) {
    Words.setLong(reserve(Long.BYTES), size, value);
    size += Long.BYTES;
  }

  /** Writes a long so that the order of the bytes is the order of the numbers. */
  public void writeOrderedLong(long value) {
    writeLong(Long.reverseBytes(value ^ Long.MIN_VALUE));
  }

  /** Writes a signed number in as few bytes as its magnitude needs. */
  public void writeVarLong(long value) {
    size = putSevenBits(reserve(LONGEST_NUMBER), size, (value << 1) ^ (value >> 63));
  }

  private static int putSevenBits(byte[] out, int start, long bits) {
    int at = start;
    long rest = bits;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at] = (byte) rest;
    return at + 1;
  }

  public void write(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserve(length), size, length);
    size += length;
  }

  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  /** Writes a length, then the bytes. */
  public void writeSized(byte[] source, int offset, int length) {
    writeVarLong(length);
    write(source, offset, length);
  }

  public byte[] toArray() {
    byte[] copy = new byte[size];
    Words.copyFresh(array, 0, copy, 0, size);
    return copy;
  }
}
