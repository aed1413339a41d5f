package dev.millrace.sql.function.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Where a function puts its text result: either a part of an argument, or bytes that it writes. */
public final class TextBuffer extends Text implements Scratch {
  /** The longest string that a function may make. */
  public static final int MAX_BYTES = 1 << 26;

  private byte[] buffer = new byte[32];
  private int size;

  /** The bytes of the source between two positions in its array, shared. */
  Text part(Text source, int from, int to) {
    return point(source.array, from, to - from);
  }

  Text set(String text) {
    return set(text.getBytes(UTF_8));
  }

  Text set(byte[] bytes) {
    return point(bytes, 0, bytes.length);
  }

  /** Starts writing. */
  TextBuffer clear() {
    size = 0;
    return this;
  }

  /** Ends writing. */
  Text done() {
    return point(buffer, 0, size);
  }

  /** Makes room for so many more bytes. */
  void reserve(long bytes) {
    if (bytes > buffer.length - size) {
      if (bytes > MAX_BYTES - size) {
        throw new ValueException("the result would be longer than " + (MAX_BYTES >> 20) + " MiB");
      }
      buffer = Arrays.copyOf(buffer, (int) Math.min(MAX_BYTES, 2 * (size + bytes)));
    }
  }

  TextBuffer add(Text text) {
    return add(text, text.start, text.end());
  }

  TextBuffer add(Text source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source.array, from, buffer, size, to - from);
    size += to - from;
    return this;
  }

  TextBuffer addByte(int value) {
    reserve(1);
    buffer[size++] = (byte) value;
    return this;
  }

  int written() {
    return size;
  }

  TextBuffer addTwoDigits(int value) {
    return addByte('0' + value / 10).addByte('0' + value % 10);
  }

  /** Adds a number in decimal, with leading zeros up to so many digits. */
  TextBuffer addNumber(long value, int leastDigits) {
    if (value < 0) {
      addByte('-');
    }
    // Negative numbers reach one further than positive ones.
    long rest = value < 0 ? value : -value;
    int digits = 1;
    for (long shorter = rest / 10; shorter != 0; shorter /= 10) {
      digits++;
    }
    digits = Math.max(digits, leastDigits);
    reserve(digits);
    for (int at = size + digits - 1; at >= size; at--, rest /= 10) {
      buffer[at] = (byte) ('0' - rest % 10);
    }
    size += digits;
    return this;
  }
}
