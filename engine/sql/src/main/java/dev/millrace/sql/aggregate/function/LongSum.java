package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.Arrays;

/** SUM and AVG of integers. A sum wraps around in its type; an average truncates towards zero. */
final class LongSum implements Accumulator {
  private final AggregateSpec call;
  private long[] sums = {};
  private long[] counts = {};

  LongSum(AggregateSpec call) {
    this.call = call;
  }

  @Override
  public void grow(int capacity) {
    sums = Arrays.copyOf(sums, capacity);
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void clear(int from, int to) {
    Arrays.fill(sums, from, to, 0);
    Arrays.fill(counts, from, to, 0);
  }

  @Override
  public void update(Updates updates) {
    long[] values = ((LongVector) updates.arguments[0]).values;
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      int group = updates.groups[row];
      int sign = updates.signs[row];
      sums[group] += sign * values[row];
      counts[group] += sign;
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
    out.writeVarLong(sums[group]);
  }

  @Override
  public void merge(int group, ByteReader in) {
    counts[group] += in.readVarLong();
    sums[group] += in.readVarLong();
  }

  @Override
  public void result(int group, VectorBuilder out) {
    if (counts[group] == 0 && call.kind() != AggregateKind.SUM0) {
      out.addNull();
    } else {
      long value = call.kind() == AggregateKind.AVG ? sums[group] / counts[group] : sums[group];
      out.addLong(Numbers.wrap(call.resultType(), value));
    }
  }
}
