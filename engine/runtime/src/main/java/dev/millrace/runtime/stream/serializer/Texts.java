package dev.millrace.runtime.stream.serializer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;

/** Stores text as UTF-8, or as chars under a negative length if it holds half a surrogate pair. */
final class Texts {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Texts() {}

  static void write(String text, ByteWriter out) {
    if (!writeAscii(text, out)) {
      writeOther(text, out);
    }
  }

  @SuppressWarnings("deprecation") // Right for ASCII, and far shorter than the one that decodes.
  static String read(ByteReader in) {
    int length = in.readVarInt();
    return length >= 0 && isAscii(in.array(), in.position(), length)
        ? new String(in.array(), 0, in.skip(length), length)
        : readOther(in, length);
  }

  /** May say no to text at the very end of the array. */
  private static boolean isAscii(byte[] array, int start, int length) {
    int last = start + (length & -Long.BYTES);
    if (last + Long.BYTES > array.length) {
      return false;
    }
    long seen = Words.getLong(array, last) & ((1L << (Byte.SIZE * (length % Long.BYTES))) - 1);
    for (int at = start; at < last; at += Long.BYTES) {
      seen |= Words.getLong(array, at);
    }
    return (seen & HIGH_BITS) == 0;
  }

  private static String readOther(ByteReader in, int length) {
    if (length >= 0) {
      return new String(in.array(), in.skip(length), length, UTF_8);
    }
    char[] chars = new char[in.checkLength(-length)];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) in.readVarInt();
    }
    return new String(chars);
  }

  /** The common case, without an array in between. Writes nothing for other text. */
  private static boolean writeAscii(String text, ByteWriter out) {
    int start = out.size();
    out.writeVarLong(text.length());
    int at = out.size();
    byte[] target = out.reserve(text.length());
    int seen = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      target[at++] = (byte) next;
      seen |= next;
    }
    out.setSize(seen < 0x80 ? at : start);
    return seen < 0x80;
  }

  private static void writeOther(String text, ByteWriter out) {
    if (hasHalfPair(text)) {
      out.writeVarLong(-text.length());
      text.chars().forEach(out::writeVarLong);
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeSized(bytes, 0, bytes.length);
    }
  }

  private static boolean hasHalfPair(String text) {
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        return true;
      }
      at += Character.charCount(point);
    }
    return false;
  }
}
