package dev.millrace.runtime.stream.serializer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteSearch;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;

/** Stores text as UTF-8, or as chars under a negative length if it holds half a surrogate pair. */
final class Texts {
  /** Longer text is left to the library, which takes many chars at a time. */
  private static final int MOST_WRITTEN_BY_CHAR = 32;

  private static final int TWO_WORDS = 2 * Long.BYTES;

  private Texts() {}

  static void write(String text, ByteWriter out) {
    if (text.length() > MOST_WRITTEN_BY_CHAR || !writeAscii(text, out)) {
      writeOther(text, out);
    }
  }

  @SuppressWarnings("deprecation") // Right for ASCII, and far shorter than the one that decodes.
  static String read(ByteReader in) {
    int length = in.readVarInt();
    return length >= 0 && isShortAscii(in.array(), in.position(), length)
        ? new String(in.array(), 0, in.skip(length), length)
        : readOther(in, length);
  }

  /** May say no to text at the very end of the array. */
  private static boolean isShortAscii(byte[] array, int start, int length) {
    return start + TWO_WORDS <= array.length && leadingAscii(array, start) >= length;
  }

  /** How many of two words' bytes are ASCII before the first that is not. */
  private static int leadingAscii(byte[] array, int start) {
    int inFirst = ByteSearch.first(Words.getLong(array, start) & ByteSearch.TOP_BITS);
    int inSecond = ByteSearch.first(Words.getLong(array, start + Long.BYTES) & ByteSearch.TOP_BITS);
    return inFirst + (inFirst >>> 3) * inSecond;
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
    boolean ascii = putChars(text, out.reserve(text.length()), at) < 0x80;
    out.setSize(ascii ? at + text.length() : start);
    return ascii;
  }

  /** Writes each char's low byte, and returns all the chars' bits. */
  private static int putChars(String text, byte[] target, int at) {
    int seen = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      target[at + i] = (byte) next;
      seen |= next;
    }
    return seen;
  }

  private static void writeOther(String text, ByteWriter out) {
    byte[] bytes = text.getBytes(UTF_8);
    if (hasQuestionMark(bytes) && hasHalfPair(text)) {
      out.writeVarLong(-text.length());
      text.chars().forEach(out::writeVarLong);
    } else {
      out.writeSized(bytes, 0, bytes.length);
    }
  }

  /** That is what the library makes of half a pair. */
  private static boolean hasQuestionMark(byte[] bytes) {
    long marks = 0;
    int at = 0;
    for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
      marks |= ByteSearch.equal(Words.getLong(bytes, at), ByteSearch.repeat((byte) '?'));
    }
    for (; at < bytes.length; at++) {
      marks |= bytes[at] == '?' ? 1 : 0;
    }
    return marks != 0;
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
