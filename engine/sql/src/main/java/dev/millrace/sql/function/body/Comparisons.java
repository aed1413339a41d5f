package dev.millrace.sql.function.body;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Equality and order. The other comparisons swap or negate these. */
public final class Comparisons {
  private Comparisons() {}

  public static boolean not(boolean value) {
    return !value;
  }

  public static boolean equal(long left, long right) {
    return left == right;
  }

  public static boolean equal(double left, double right) {
    return left == right;
  }

  public static boolean equal(Text left, Text right) {
    return left.equals(right);
  }

  public static boolean less(long left, long right) {
    return left < right;
  }

  public static boolean less(double left, double right) {
    return left < right;
  }

  public static boolean atMost(long left, long right) {
    return left <= right;
  }

  public static boolean atMost(double left, double right) {
    return left <= right;
  }

  public static long compare(Text left, Text right) {
    return Arrays.compareUnsigned(
        left.array, left.start, left.end(), right.array, right.start, right.end());
  }

  /** For wide decimals and fine timestamps. */
  public static <T> long compare(Comparable<T> left, Comparable<T> right) {
    @SuppressWarnings("unchecked") // Both operands have one SQL type, and so one class.
    T other = (T) right;
    return left.compareTo(other);
  }

  /** For rows and collections, in which a null member equals a null member. */
  public static @Nullable Boolean same(@Nullable Object left, @Nullable Object right) {
    return (left == null || right == null) ? null : left.equals(right);
  }

  public static boolean contains(long[] sorted, long value) {
    return Arrays.binarySearch(sorted, value) >= 0;
  }

  public static boolean contains(Set<?> values, Text value) {
    return values.contains(value);
  }

  public static boolean contains(Set<?> values, Comparable<?> value) {
    return values.contains(value);
  }

  /** A long that is equal for equal doubles; adding zero turns -0.0 into 0.0. */
  public static long key(double value) {
    return Double.doubleToLongBits(value + 0.0);
  }
}
