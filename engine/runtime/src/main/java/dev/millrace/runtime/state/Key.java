package dev.millrace.runtime.state;

import dev.millrace.runtime.bytes.ByteHash;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;

/**
 * A view of the serialized key by which a stream was partitioned, with its hash. Whoever hands one
 * out points it elsewhere later, so use {@link #copy} to keep it.
 */
public final class Key {
  private byte[] array = new byte[0];
  private int offset;
  private int length;
  private int hash;

  public static Key of(byte[] bytes) {
    return new Key().point(bytes, 0, bytes.length);
  }

  public Key point(ByteWriter written) {
    return point(written.array(), 0, written.size());
  }

  public Key point(byte[] source, int start, int size) {
    return point(source, start, size, ByteHash.of(source, start, size));
  }

  public Key point(byte[] source, int start, int size, int knownHash) {
    array = source;
    offset = start;
    length = size;
    hash = knownHash;
    return this;
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public int hash() {
    return hash;
  }

  /** Points the reader at this key's bytes. */
  public ByteReader into(ByteReader reader) {
    return reader.point(array, offset, length);
  }

  public Key copy() {
    byte[] own = Arrays.copyOfRange(array, offset, offset + length);
    return new Key().point(own, 0, length, hash);
  }
}
