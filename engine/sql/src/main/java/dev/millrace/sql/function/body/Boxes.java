package dev.millrace.sql.function.body;

import dev.millrace.runtime.bytes.Bytes;

/** Changes between the Java forms of one value. */
public final class Boxes {
  private Boxes() {}

  public static Object box(long value) {
    return value;
  }

  public static Object box(double value) {
    return value;
  }

  public static Object box(boolean value) {
    return value ? 1L : 0L;
  }

  public static Object box(Text value) {
    return value.toBytes();
  }

  public static long unbox(Long value) {
    return value;
  }

  public static double unbox(Double value) {
    return value;
  }

  public static boolean unbox(Boolean value) {
    return value;
  }

  public static Text unbox(Bytes value, TextBuffer out) {
    return out.point(value.array(), value.offset(), value.length());
  }

  public static Text unbox(String value, TextBuffer out) {
    return out.set(value);
  }

  public static String toJavaString(Text value) {
    return value.toString();
  }

  public static boolean toBoolean(long value) {
    return value != 0;
  }

  public static long toLong(boolean value) {
    return value ? 1 : 0;
  }

  public static double toDouble(long value) {
    return (double) value;
  }
}
