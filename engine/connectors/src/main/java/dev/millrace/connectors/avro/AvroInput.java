package dev.millrace.connectors.avro;

import dev.millrace.connectors.format.MalformedRecordException;

/** Reads Avro's binary encoding from a buffer that has {@link Decoder#PADDING} behind its end. */
final class AvroInput {
  private static final int MAX_DEPTH = 200;

  /** An element may take no bytes, so a few bytes could otherwise ask for billions of them. */
  private static final int SPARE_ELEMENTS = 1 << 16;

  byte[] data = new byte[0];
  int position;
  private int end;
  private long elementsLeft;
  private int depth;

  void point(byte[] source, int from, int to) {
    data = source;
    position = from;
    end = to;
    elementsLeft = (long) to - from + SPARE_ELEMENTS;
    depth = 0;
  }

  int remaining() {
    return end - position;
  }

  long readLong() {
    int first = data[skip(1)];
    return first >= 0 ? (first >>> 1) ^ -(first & 1) : readLonger(first);
  }

  /** Steps over bytes, and returns the position at which they begin. */
  int skip(long length) {
    int start = position;
    if (length < 0 || length > end - start) {
      throw new MalformedRecordException("The record ends in the middle of a value.");
    }
    position = start + (int) length;
    return start;
  }

  /** Steps over a string or bytes, and returns where they begin. */
  int skipSized() {
    return skip(readLong());
  }

  /** The index of a union's branch or an enum's symbol. */
  int readChoice(int choices) {
    long index = readLong();
    if (index < 0 || index >= choices) {
      throw new MalformedRecordException(
          "The record takes choice %d of a union or enum that has %d.".formatted(index, choices));
    }
    return (int) index;
  }

  /** The number of elements in the next block of an array or map; 0 at its end. */
  long readCount() {
    long count = readLong();
    if (count < 0) {
      // The block's size in bytes follows.
      readLong();
      count = -count;
    }
    if (count < 0 || count > elementsLeft) {
      throw new MalformedRecordException("An array or map has more elements than there are bytes.");
    }
    elementsLeft -= count;
    return count;
  }

  /** A schema may contain itself. */
  void descend() {
    if (++depth > MAX_DEPTH) {
      throw new MalformedRecordException("Records are nested more than " + MAX_DEPTH + " deep.");
    }
  }

  void ascend() {
    depth--;
  }

  private long readLonger(int first) {
    long value = first & 0x7F;
    int at = position;
    for (int shift = 7; shift < Long.SIZE; shift += 7) {
      byte next = data[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        skip(at - position);
        return (value >>> 1) ^ -(value & 1);
      }
    }
    throw new MalformedRecordException("A number goes on for more than ten bytes.");
  }
}
