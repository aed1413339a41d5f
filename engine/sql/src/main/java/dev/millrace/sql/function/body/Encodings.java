package dev.millrace.sql.function.body;

import dev.millrace.runtime.bytes.Bytes;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hashes, character sets, and other ways to spell bytes and numbers. */
public final class Encodings {
  private Encodings() {}

  public static String digest(Text value, Text algorithm, Recent<MessageDigest> recent) {
    MessageDigest digest = Objects.requireNonNull(recent.find(algorithm, Encodings::algorithm));
    digest.update(value.array, value.start, value.length);
    return HexFormat.of().formatHex(digest.digest());
  }

  private static MessageDigest algorithm(String name) {
    try {
      return MessageDigest.getInstance(name);
    } catch (NoSuchAlgorithmException e) {
      throw new ValueException("this Java runtime does not offer " + name);
    }
  }

  public static String sha2Name(long bits) {
    if (bits != 224 && bits != 256 && bits != 384 && bits != 512) {
      throw new ValueException("the length must be 224, 256, 384 or 512, not " + bits);
    }
    return "SHA-" + bits;
  }

  public static long hash(String text) {
    return Numbers.abs(text.hashCode());
  }

  public static long hash(long value) {
    return Long.hashCode(value);
  }

  public static String hex(long value) {
    return Long.toHexString(value).toUpperCase(Locale.ROOT);
  }

  public static String hex(Text value) {
    return HexFormat.of().withUpperCase().formatHex(value.array, value.start, value.end());
  }

  /** An odd first digit gives a zero byte, as in Flink. */
  public static @Nullable Text unhex(String digits, TextBuffer out) {
    if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
      return null;
    }
    String even = digits.length() % 2 == 0 ? digits : "00" + digits.substring(1);
    return out.set(HexFormat.of().parseHex(even));
  }

  public static String binary(long value) {
    return Long.toBinaryString(value);
  }

  public static Text toBase64(Text value, TextBuffer out) {
    return out.set(Base64.getEncoder().encode(value.toBytes().array()));
  }

  public static String fromBase64(Text value) {
    try {
      return Bytes.of(Base64.getDecoder().decode(value.toBytes().array())).toString();
    } catch (IllegalArgumentException e) {
      throw new ValueException(ValueException.quote(value) + " is not Base64");
    }
  }

  public static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new ValueException(
          ValueException.quote(name) + " is not a character set, such as 'UTF-8' or 'ISO-8859-1'");
    }
  }

  public static Text encode(String text, Charset charset, TextBuffer out) {
    return out.set(text.getBytes(charset));
  }

  public static String decode(Text bytes, Charset charset) {
    return new String(bytes.array, bytes.start, bytes.length, charset);
  }

  public static long firstByte(Text text) {
    return text.length == 0 ? 0 : text.array[text.start];
  }

  public static String character(long code) {
    return code < 0 ? "" : Character.toString((int) (code & 0xFF));
  }

  public static @Nullable String format(String format, @Nullable Object[] arguments) {
    try {
      return String.format(Locale.ROOT, format, arguments);
    } catch (IllegalFormatException e) {
      return null;
    }
  }

  /** Gives %x of a negative INT eight digits, not sixteen. */
  public static Object formattedInt(long value) {
    return (int) value;
  }

  public static Object formattedFloat(double value) {
    return (float) value;
  }

  public static Object formattedBoolean(boolean value) {
    return value;
  }

  public static boolean isDigits(String text) {
    return !text.isEmpty() && text.codePoints().allMatch(Character::isDigit);
  }

  public static boolean isLetters(String text) {
    return !text.isEmpty() && text.codePoints().allMatch(Character::isLetter);
  }
}
