package dev.millrace.sql.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** Short stand-ins for long descriptions. Stored state depends on them, so they never change. */
public final class Digests {
  private static final int DIGITS = 16;

  private Digests() {}

  public static String of(String text) {
    return Hashing.murmur3_128().hashString(text, UTF_8).toString().substring(0, DIGITS);
  }

  /** The text itself, or if it is too long, its start and a digest of the whole. */
  public static String abbreviate(String text, int longest) {
    if (text.length() <= longest) {
      return text;
    }
    int end = longest - DIGITS - 3;
    end -= Character.isLowSurrogate(text.charAt(end)) ? 1 : 0;
    return text.substring(0, end) + "..." + of(text);
  }
}
