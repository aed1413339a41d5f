package dev.millrace.runtime.bytes;

/** The hash that places keys in key groups. Stored state depends on it, so it never changes. */
public final class ByteHash {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long FINISH = 0xD6E8FEB86659FD93L;

  private ByteHash() {}

  public static int of(byte[] array, int offset, int length) {
    long hash = GOLDEN + length;
    int end = offset + length;
    int at = offset;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = fold(hash ^ Words.getLong(array, at), GOLDEN);
    }
    long rest = 0;
    if (at + Long.BYTES <= array.length) {
      rest = Words.getLong(array, at) & ((1L << (8 * (end - at))) - 1);
    } else {
      for (int shift = 0; at < end; at++, shift += 8) {
        rest |= (array[at] & 0xFFL) << shift;
      }
    }
    hash = fold(fold(hash ^ rest, GOLDEN), FINISH);
    return (int) (hash ^ (hash >>> 32));
  }

  private static long fold(long a, long b) {
    return (a * b) ^ Math.multiplyHigh(a, b);
  }
}
