package dev.millrace.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.option.Options;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Cuts a table into parts as the {@code scan.partition} options say. */
final class ScanRanges {
  private static final List<String> NAMES = List.of("column", "num", "lower-bound", "upper-bound");
  private static final int MOST_PARTS = 100_000;
  private static final String BOUND = "a whole number, a date or a timestamp";

  private ScanRanges() {}

  /** Each in the form of {@link ScanPosition#range}. As in Flink, both bounds are included. */
  static List<List<Object>> of(Options options) {
    if (NAMES.stream().filter(name -> options.text(name) != null).toList().isEmpty()) {
      return List.of(List.of());
    }
    String column = options.required("column", "the column by which to cut the table");
    options.required("num", "the number of parts");
    options.required("lower-bound", BOUND);
    options.required("upper-bound", BOUND);
    long count = options.integer("num", 1, 1, MOST_PARTS);
    Object lower = requireNonNull(options.parsed("lower-bound", BOUND, ScanRanges::bound));
    Object upper = requireNonNull(options.parsed("upper-bound", BOUND, ScanRanges::bound));
    BigInteger width = number(upper).subtract(number(lower)).add(BigInteger.ONE);
    if (!lower.getClass().equals(upper.getClass()) || width.signum() <= 0) {
      throw options.invalid("upper-bound", "must be of the lower bound's kind, and not below it");
    }
    BigInteger parts = width.min(BigInteger.valueOf(count));
    List<List<Object>> ranges = new ArrayList<>();
    Object from = lower;
    for (int part = 1; part < parts.intValue(); part++) {
      long cut =
          number(lower).add(width.multiply(BigInteger.valueOf(part)).divide(parts)).longValue();
      Object next =
          lower instanceof Long
              ? (Object) cut
              : LocalDateTime.ofEpochSecond(cut, 0, ZoneOffset.UTC);
      ranges.add(List.of(column, from, "<", next));
      from = next;
    }
    ranges.add(List.of(column, from, "<=", upper));
    return ranges;
  }

  private static Object bound(String written) {
    String text = written.strip();
    try {
      return text.matches("[+-]?\\d+")
          ? (Object) Long.valueOf(text)
          : LocalDateTime.parse(text.contains(":") ? text.replace(' ', 'T') : text + "T00:00");
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static BigInteger number(Object bound) {
    return BigInteger.valueOf(
        bound instanceof LocalDateTime time ? time.toEpochSecond(ZoneOffset.UTC) : (Long) bound);
  }
}
