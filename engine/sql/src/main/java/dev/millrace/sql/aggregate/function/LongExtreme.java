package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.Arrays;

/** MIN and MAX of values that are held in longs, when no row is taken back. */
final class LongExtreme implements Accumulator {
  // Inverting the bits reverses the order, so one loop finds either extreme.
  private final long inversion;
  private long[] greatest = {};
  private boolean[] present = {};

  LongExtreme(boolean max) {
    inversion = max ? 0 : -1;
  }

  @Override
  public void grow(int capacity) {
    greatest = Arrays.copyOf(greatest, capacity);
    present = Arrays.copyOf(present, capacity);
  }

  @Override
  public void clear(int from, int to) {
    Arrays.fill(greatest, from, to, Long.MIN_VALUE);
    Arrays.fill(present, from, to, false);
  }

  @Override
  public void update(Updates updates) {
    long[] values = ((LongVector) updates.arguments[0]).values;
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      add(updates.groups[row], values[row]);
    }
  }

  private void add(int group, long value) {
    greatest[group] = Math.max(greatest[group], value ^ inversion);
    present[group] = true;
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeByte(present[group] ? 1 : 0);
    if (present[group]) {
      out.writeVarLong(greatest[group] ^ inversion);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    if (in.readByte() != 0) {
      add(group, in.readVarLong());
    }
  }

  @Override
  public void result(int group, VectorBuilder out) {
    if (present[group]) {
      out.addLong(greatest[group] ^ inversion);
    } else {
      out.addNull();
    }
  }
}
