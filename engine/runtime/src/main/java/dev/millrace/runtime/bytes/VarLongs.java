package dev.millrace.runtime.bytes;

/**
 * Numbers of seven bits to the byte, lowest first, in which the high bit says that more follow. One
 * that fits a word is converted at once: a loop over its bytes would end where the processor does
 * not expect it.
 */
final class VarLongs {
  static final int BITS_IN_A_WORD = 7 * Long.BYTES;
  static final long MORE = 0x8080808080808080L;

  private VarLongs() {}

  static int length(long bits) {
    return (Long.SIZE + 6 - Long.numberOfLeadingZeros(bits | 1)) / 7;
  }

  /** Gives each seven bits a byte. */
  static long spread(long bits) {
    long halves = (bits & 0x0FFFFFFFL) | (bits & 0x00FFFFFFF0000000L) << 4;
    long quarters = (halves & 0x00003FFF00003FFFL) | (halves & 0x0FFFC0000FFFC000L) << 2;
    return (quarters & 0x007F007F007F007FL) | (quarters & 0x3F803F803F803F80L) << 1;
  }

  /** The reverse, which ignores the high bits. */
  static long gather(long word) {
    long quarters = (word & 0x007F007F007F007FL) | (word & 0x7F007F007F007F00L) >>> 1;
    long halves = (quarters & 0x00003FFF00003FFFL) | (quarters & 0x3FFF00003FFF0000L) >>> 2;
    return (halves & 0x0FFFFFFFL) | (halves & 0x0FFFFFFF00000000L) >>> 4;
  }
}
