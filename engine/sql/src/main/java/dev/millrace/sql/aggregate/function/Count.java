package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.Arrays;

/** COUNT. */
final class Count implements Accumulator {
  private long[] counts = {};

  long get(int group) {
    return counts[group];
  }

  void add(int group, int rows) {
    counts[group] += rows;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void clear(int from, int to) {
    Arrays.fill(counts, from, to, 0);
  }

  @Override
  public void update(Updates updates) {
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      counts[updates.groups[row]] += updates.signs[row];
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
  }

  @Override
  public void merge(int group, ByteReader in) {
    counts[group] += in.readVarLong();
  }

  @Override
  public void result(int group, VectorBuilder out) {
    out.addLong(counts[group]);
  }
}
