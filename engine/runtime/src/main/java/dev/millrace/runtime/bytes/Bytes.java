package dev.millrace.runtime.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A run of bytes that nobody changes: one string (in UTF-8) or binary value. */
public record Bytes(byte[] array, int offset, int length) implements Comparable<Bytes> {
  public static final Bytes EMPTY = of(new byte[0]);

  public static Bytes of(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  public static Bytes of(String text) {
    return of(text.getBytes(UTF_8));
  }

  public byte[] toArray() {
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  /** Orders by unsigned bytes, which for UTF-8 is by code points. */
  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that
        && Arrays.equals(
            array, offset, offset + length, that.array, that.offset, that.offset + that.length);
  }

  @Override
  public int hashCode() {
    return ByteHash.of(array, offset, length);
  }

  /** The bytes read as UTF-8. */
  @Override
  public String toString() {
    return new String(array, offset, length, UTF_8);
  }
}
