package dev.millrace.runtime.stream.window;

/** Arithmetic on times that stops at the ends of their range. */
final class Times {
  private Times() {}

  static long plus(long time, long millis) {
    long sum = time + millis;
    if (((time ^ sum) & (millis ^ sum)) < 0) {
      return millis < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return sum;
  }
}
