package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;

/**
 * Variance and standard deviation by Welford's method, which stays accurate for large values that
 * lie close together. The result is computed as a DOUBLE and then cast.
 */
final class Variance implements Accumulator {
  private final DataType type;
  private final DataType resultType;
  private final boolean sample;
  private final boolean root;
  private long[] counts = {};
  private double[] means = {};
  private double[] squaredDeviations = {};

  Variance(AggregateSpec call, DataType type) {
    AggregateKind kind = call.kind();
    this.type = type;
    resultType = call.resultType();
    sample = kind == AggregateKind.VAR_SAMP || kind == AggregateKind.STDDEV_SAMP;
    root = kind == AggregateKind.STDDEV_POP || kind == AggregateKind.STDDEV_SAMP;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    means = Arrays.copyOf(means, capacity);
    squaredDeviations = Arrays.copyOf(squaredDeviations, capacity);
  }

  @Override
  public void clear(int from, int to) {
    Arrays.fill(counts, from, to, 0);
    Arrays.fill(means, from, to, 0);
    Arrays.fill(squaredDeviations, from, to, 0);
  }

  @Override
  public void update(Updates updates) {
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      int group = updates.groups[row];
      int sign = updates.signs[row];
      counts[group] += sign;
      if (counts[group] <= 0) {
        clear(group, group + 1);
        continue;
      }
      double value = valueAt(updates.arguments[0], row);
      double deviation = sign * (value - means[group]);
      means[group] += deviation / (double) counts[group];
      double sum = squaredDeviations[group] + deviation * (value - means[group]);
      // Taking a value back can leave a rounding error where there must be none.
      squaredDeviations[group] = sign < 0 && (counts[group] == 1 || sum < 0) ? 0 : sum;
    }
  }

  private double valueAt(Vector vector, int row) {
    if (vector instanceof DoubleVector doubles) {
      return doubles.values[row];
    }
    return vector instanceof LongVector longs && type.scale() == 0
        ? (double) longs.values[row]
        : Numbers.toDouble(type, Objects.requireNonNull(vector.get(row)));
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
    out.writeLong(Double.doubleToLongBits(means[group]));
    out.writeLong(Double.doubleToLongBits(squaredDeviations[group]));
  }

  @Override
  public void merge(int group, ByteReader in) {
    long count = in.readVarLong();
    double mean = Double.longBitsToDouble(in.readLong());
    double squares = Double.longBitsToDouble(in.readLong());
    if (counts[group] == 0) {
      means[group] = mean;
      squaredDeviations[group] = squares;
    } else if (count > 0) {
      double share = (double) count / (double) (counts[group] + count);
      double distance = mean - means[group];
      means[group] += distance * share;
      squaredDeviations[group] += squares + distance * distance * (double) counts[group] * share;
    }
    counts[group] += count;
  }

  @Override
  public void result(int group, VectorBuilder out) {
    long divisor = sample ? counts[group] - 1 : counts[group];
    if (divisor <= 0) {
      out.addNull();
      return;
    }
    double variance = squaredDeviations[group] / (double) divisor;
    double value = root ? Math.sqrt(variance) : variance;
    switch (resultType.kind()) {
      case DOUBLE -> out.addDouble(value);
      case FLOAT -> out.addDouble((float) value);
      case DECIMAL -> out.add(Numbers.decimal(resultType, BigDecimal.valueOf(value)));
      case BIGINT -> out.addLong((long) value);
      default -> out.addLong(Numbers.wrap(resultType, (int) value));
    }
  }
}
