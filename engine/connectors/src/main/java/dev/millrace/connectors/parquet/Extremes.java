package dev.millrace.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The least and greatest value of a chunk, by which other readers skip row groups. */
final class Extremes {
  private static final int MAX_BYTES = 256;

  private final Type type;
  private byte @Nullable [] least;
  private byte @Nullable [] greatest;
  private boolean known;

  Extremes(Type type) {
    this.type = type;
    this.known = type != Type.INT96;
  }

  /** Takes a value in the encoding PLAIN. */
  void add(byte[] data, int start, int to) {
    int from = type == Type.BYTE_ARRAY ? start + Integer.BYTES : start;
    known =
        known && to - from <= MAX_BYTES && !(isFraction() && Double.isNaN(fraction(data, from)));
    if (!known) {
      return;
    }
    if (greatest == null || compare(data, from, to, greatest) > 0) {
      greatest = copy(data, from, to, greatest);
      least = least == null ? greatest.clone() : least;
    } else if (compare(data, from, to, requireNonNull(least)) < 0) {
      least = copy(data, from, to, least);
    }
  }

  Statistics statistics(long nulls) {
    Statistics statistics = new Statistics().setNull_count(nulls);
    return known && least != null
        ? statistics.setMin_value(least).setMax_value(greatest)
        : statistics;
  }

  /** Rising ids and times set a new extreme with each row. */
  private static byte[] copy(byte[] data, int from, int to, byte @Nullable [] old) {
    byte[] copy = old != null && old.length == to - from ? old : new byte[to - from];
    System.arraycopy(data, from, copy, 0, copy.length);
    return copy;
  }

  private boolean isFraction() {
    return type == Type.FLOAT || type == Type.DOUBLE;
  }

  private double fraction(byte[] data, int at) {
    return type == Type.FLOAT
        ? Float.intBitsToFloat(Words.getInt(data, at))
        : Double.longBitsToDouble(Words.getLong(data, at));
  }

  private int compare(byte[] data, int from, int to, byte[] other) {
    if (type == Type.INT32) {
      return Integer.compare(Words.getInt(data, from), Words.getInt(other, 0));
    } else if (type == Type.INT64) {
      return Long.compare(Words.getLong(data, from), Words.getLong(other, 0));
    } else if (isFraction()) {
      return Double.compare(fraction(data, from), fraction(other, 0));
    } else if (type == Type.FIXED_LEN_BYTE_ARRAY && data[from] != other[0]) {
      // These are decimals, whose first byte has the sign.
      return data[from] - other[0];
    }
    return Arrays.compareUnsigned(data, from, to, other, 0, other.length);
  }
}
