package dev.millrace.sql.function.body;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;

/** Writes values as strings, for CAST. */
public final class Printing {
  private Printing() {}

  public static Text ofBoolean(boolean value, TextBuffer out) {
    return out.set(value ? "TRUE" : "FALSE");
  }

  public static Text ofNumber(long unscaled, long scale, TextBuffer out) {
    if (scale == 0) {
      return out.clear().addNumber(unscaled, 1).done();
    }
    long unit = Decimals.power((int) scale);
    long size = Math.abs(unscaled);
    (unscaled < 0 ? out.clear().addByte('-') : out.clear()).addNumber(size / unit, 1);
    return out.addByte('.').addNumber(size % unit, (int) scale).done();
  }

  public static Text ofNumber(BigDecimal value, TextBuffer out) {
    return out.set(value.toPlainString());
  }

  public static Text ofDouble(double value, boolean single, TextBuffer out) {
    return out.set(single ? Float.toString((float) value) : Double.toString(value));
  }

  /** Replaces what is not UTF-8, since every string must be. */
  public static Text ofBytes(Text bytes, TextBuffer out) {
    return bytes.isAscii() ? bytes : out.set(bytes.toString());
  }

  public static Text ofDate(long day, TextBuffer out) {
    return addDate(day, out.clear()).done();
  }

  /** The fraction has no trailing zeros, but at least one digit if the type has any. */
  public static Text ofTime(long millis, long precision, TextBuffer out) {
    addClock(millis / 1000, out.clear());
    long fraction = millis % 1000;
    int digits = precision == 0 ? 0 : fraction % 100 == 0 ? 1 : fraction % 10 == 0 ? 2 : 3;
    return addFraction(fraction * 1_000_000, digits, out).done();
  }

  public static Text ofTimestamp(long millis, long precision, TextBuffer out) {
    return ofTimestamp(Instant.ofEpochMilli(millis), precision, out);
  }

  public static Text ofTimestamp(Instant time, long precision, TextBuffer out) {
    long secondsPerDay = Times.DAY / 1000;
    addDate(Math.floorDiv(time.getEpochSecond(), secondsPerDay), out.clear()).addByte(' ');
    addClock(Math.floorMod(time.getEpochSecond(), secondsPerDay), out);
    return addFraction(time.getNano(), (int) precision, out).done();
  }

  public static Text ofMonths(long months, TextBuffer out) {
    long size = Math.abs(months);
    out.clear().addByte(months < 0 ? '-' : '+').addNumber(size / 12, 1);
    return out.addByte('-').addNumber(size % 12, 2).done();
  }

  public static Text ofDuration(long millis, TextBuffer out) {
    long size = Math.abs(millis);
    out.clear().addByte(millis < 0 ? '-' : '+').addNumber(size / Times.DAY, 1).addByte(' ');
    addClock(size % Times.DAY / 1000, out);
    return addFraction(size % 1000 * 1_000_000, 3, out).done();
  }

  private static TextBuffer addDate(long day, TextBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(day);
    out.addNumber(date.getYear(), 4).addByte('-').addNumber(date.getMonthValue(), 2);
    return out.addByte('-').addNumber(date.getDayOfMonth(), 2);
  }

  private static void addClock(long seconds, TextBuffer out) {
    out.addNumber(seconds / 3600, 2).addByte(':').addNumber(seconds / 60 % 60, 2);
    out.addByte(':').addNumber(seconds % 60, 2);
  }

  private static TextBuffer addFraction(long nanos, int digits, TextBuffer out) {
    return digits == 0
        ? out
        : out.addByte('.').addNumber(nanos / Decimals.power(9 - digits), digits);
  }
}
