package dev.millrace.sql.function.body;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads values from strings, for CAST. */
public final class Parsing {
  private static final int MAX_DECIMAL_LENGTH = 10_000;
  private static final int NANO_DIGITS = 9;

  private Parsing() {}

  public static boolean toBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw ValueException.unreadable(text, "BOOLEAN");
    };
  }

  /** A whole number that fits a long less so many bits. A fraction is cut off. */
  public static long toInteger(Text text, long droppedBits, Cursor in) {
    in.open(text).trim();
    boolean negative = in.skip('-');
    if (!negative) {
      in.skip('+');
    }
    boolean valid = !in.atEnd();
    // Gathered below zero, which reaches one further.
    long value = 0;
    for (int digit = in.digit(); digit >= 0; digit = in.digit()) {
      valid &= value >= (Long.MIN_VALUE + digit) / 10;
      value = 10 * value - digit;
    }
    if (in.skip('.')) {
      in.fraction();
    }
    valid &= negative || value != Long.MIN_VALUE;
    value = negative ? value : -value;
    if (!valid || !in.atEnd() || Numbers.wrap(value, droppedBits) != value) {
      throw ValueException.unreadable(text, "an integer of " + (64 - droppedBits) + " bits");
    }
    return value;
  }

  public static double toDouble(String text, boolean single) {
    try {
      return single ? Float.parseFloat(text) : Double.parseDouble(text);
    } catch (NumberFormatException e) {
      throw ValueException.unreadable(text, single ? "FLOAT" : "DOUBLE");
    }
  }

  public static BigDecimal toDecimal(String text, long precision, long scale) {
    BigDecimal value = text.length() > MAX_DECIMAL_LENGTH ? null : number(text.trim());
    // Sized up before rounding, since an exponent can stand for a billion digits.
    long whole = value == null ? 0 : (long) value.precision() - value.scale();
    if (value != null && (value.signum() == 0 || whole < -scale)) {
      return BigDecimal.valueOf(0, (int) scale);
    }
    value = value == null || whole > precision ? null : Decimals.fit(value, precision, scale);
    if (value == null) {
      throw ValueException.unreadable(text, "DECIMAL(" + precision + ", " + scale + ")");
    }
    return value;
  }

  private static @Nullable BigDecimal number(String text) {
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** A year, perhaps with a month and a day. What follows a space is ignored. */
  public static long toDate(Text text, Cursor in) {
    in.open(text).trim();
    int year = in.number(4);
    int month = in.skip('-') ? in.number(2) : 1;
    int day = in.skip('-') ? in.number(2) : 1;
    if (!in.atEnd() && !in.skip(' ')) {
      throw ValueException.unreadable(text, "DATE");
    }
    return epochDay(year, month, day, text, "DATE");
  }

  /** An hour, perhaps with minutes, seconds and a fraction. */
  public static long toTime(Text text, Cursor in) {
    in.open(text).trim();
    int hour = in.number(2);
    int minute = in.skip(':') ? in.number(2) : 0;
    int second = in.skip(':') ? in.number(2) : 0;
    long seconds = secondOfDay(hour, minute, second);
    long millis = in.skip('.') ? Math.min(999, (in.fraction() + 500_000) / 1_000_000) : 0;
    if (!in.atEnd() || seconds < 0) {
      throw ValueException.unreadable(text, "TIME");
    }
    return 1000 * seconds + millis;
  }

  /** A date, perhaps with a space and a whole time. */
  public static Instant toTimestamp(Text text, Cursor in) {
    in.open(text);
    int year = in.number(4);
    boolean fourDigits = in.at == text.start + 4;
    int month = in.skip('-') ? in.number(2) : -1;
    int day = in.skip('-') ? in.number(2) : -1;
    long seconds = 0;
    int nanos = 0;
    if (in.skip(' ')) {
      int hour = in.number(2);
      int minute = in.skip(':') ? in.number(2) : -1;
      int second = in.skip(':') ? in.number(2) : -1;
      nanos = in.skip('.') ? in.fraction() : 0;
      boolean endOfDay = hour == 24 && minute == 0 && second == 0 && nanos == 0;
      seconds = endOfDay ? Times.DAY / 1000 : secondOfDay(hour, minute, second);
    }
    if (!fourDigits || !in.atEnd() || seconds < 0) {
      throw ValueException.unreadable(text, "TIMESTAMP (yyyy-MM-dd HH:mm:ss)");
    }
    long days = epochDay(year, month, day, text, "TIMESTAMP");
    return Instant.ofEpochSecond(days * (Times.DAY / 1000) + seconds, nanos);
  }

  private static long secondOfDay(int hour, int minute, int second) {
    boolean valid = (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
    return valid ? 3600L * hour + 60L * minute + second : -1;
  }

  private static long epochDay(int year, int month, int day, Text text, String type) {
    try {
      return LocalDate.of(year, year < 0 ? -1 : month, day).toEpochDay();
    } catch (DateTimeException e) {
      throw ValueException.unreadable(text, type);
    }
  }

  /** A position in the text being read. */
  public static final class Cursor implements Scratch {
    private byte[] bytes = {};
    private int at;
    private int end;

    private Cursor open(Text text) {
      bytes = text.array;
      at = text.start;
      end = text.end();
      return this;
    }

    private void trim() {
      while (at < end && bytes[at] == ' ') {
        at++;
      }
      while (at < end && bytes[end - 1] == ' ') {
        end--;
      }
    }

    private boolean atEnd() {
      return at == end;
    }

    private boolean skip(char symbol) {
      boolean found = at < end && bytes[at] == symbol;
      at += found ? 1 : 0;
      return found;
    }

    private int digit() {
      return at < end && bytes[at] >= '0' && bytes[at] <= '9' ? bytes[at++] - '0' : -1;
    }

    /** A number of up to so many digits, or -1 if there is none. */
    private int number(int mostDigits) {
      int value = digit();
      for (int count = 1; value >= 0 && count < mostDigits; count++) {
        int digit = digit();
        if (digit < 0) {
          break;
        }
        value = 10 * value + digit;
      }
      return value;
    }

    /** Any number of digits after a point, as billionths. */
    private int fraction() {
      long nanos = 0;
      int place = NANO_DIGITS;
      for (int digit = digit(); digit >= 0; digit = digit()) {
        nanos += place > 0 ? digit * Decimals.power(--place) : 0;
      }
      return (int) nanos;
    }
  }
}
