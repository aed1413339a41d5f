package dev.millrace.connectors.json;

import dev.millrace.connectors.format.Column;
import dev.millrace.connectors.text.ValueScanner;
import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A member of a JSON object, with a guess at what comes after its value. */
final class Member {
  /** Null if no column wants the value. */
  final @Nullable Column column;

  ValueScanner scanner;

  /** The number of the last object that had this member. */
  long seenIn;

  /** The member that came next the last time; null if the object ended. */
  @Nullable Member next;

  /** The length of the text that then lay between the two values, such as {@code ,"name":}. */
  int gapLength;

  // The first sixteen bytes of that text. At first they match nothing.
  private long firstWord = 1;
  private long firstMask;
  private long secondWord;
  private long secondMask;
  private byte[] gap = new byte[0];

  Member(@Nullable Column column, ValueScanner scanner) {
    this.column = column;
    this.scanner = scanner;
  }

  /** Whether the same text as last time begins here. */
  boolean gapRepeats(byte[] data, int at) {
    long difference =
        ((Words.getLong(data, at) & firstMask) ^ firstWord)
            | ((Words.getLong(data, at + Long.BYTES) & secondMask) ^ secondWord);
    return difference == 0 && (gapLength <= 2 * Long.BYTES || longGapRepeats(data, at));
  }

  private boolean longGapRepeats(byte[] data, int at) {
    return at + gapLength <= data.length
        && Arrays.equals(data, at, at + gapLength, gap, 0, gapLength);
  }

  void expect(@Nullable Member following, byte[] data, int from, int to) {
    next = following;
    gapLength = to - from;
    firstMask = mask(gapLength);
    secondMask = mask(gapLength - Long.BYTES);
    firstWord = Words.getLong(data, from) & firstMask;
    secondWord = Words.getLong(data, from + Long.BYTES) & secondMask;
    if (gapLength > 2 * Long.BYTES) {
      if (gap.length < gapLength) {
        gap = new byte[gapLength];
      }
      System.arraycopy(data, from, gap, 0, gapLength);
    }
  }

  private static long mask(int bytes) {
    return bytes >= Long.BYTES ? -1 : (1L << (8 * Math.max(0, bytes))) - 1;
  }
}
