package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** MIN, MAX, FIRST_VALUE, LAST_VALUE and SINGLE_VALUE of any type, when no row is taken back. */
final class ChosenValue implements Accumulator {
  private final AggregateKind kind;
  private final DataType type;
  private @Nullable Object[] values = {};
  private boolean[] present = {};

  // The row that leads each group during an update, so that only the winner is boxed.
  private int[] leaders = {};

  ChosenValue(AggregateSpec call, DataType type) {
    this.kind = call.kind();
    this.type = type;
  }

  @Override
  public void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
    present = Arrays.copyOf(present, capacity);
    leaders = new int[capacity];
    Arrays.fill(leaders, -1);
  }

  @Override
  public void clear(int from, int to) {
    Arrays.fill(values, from, to, null);
    Arrays.fill(present, from, to, false);
  }

  @Override
  public void update(Updates updates) {
    Vector vector = updates.arguments[0];
    boolean compares = compares();
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      int group = updates.groups[row];
      int leader = leaders[group];
      if (leader < 0 || replaces(compares ? compareRows(vector, row, leader) : 0)) {
        leaders[group] = row;
      }
    }
    for (int i = 0; i < updates.count; i++) {
      int group = updates.groups[updates.rows[i]];
      if (leaders[group] >= 0) {
        offer(group, vector.get(leaders[group]));
        leaders[group] = -1;
      }
    }
  }

  private void offer(int group, @Nullable Object value) {
    if (!present[group] || replaces(compares() ? compare(value, values[group]) : 0)) {
      // A view would keep its whole batch alive.
      values[group] = value instanceof Bytes bytes ? Bytes.of(bytes.toArray()) : value;
      present[group] = true;
    }
  }

  private boolean compares() {
    return kind == AggregateKind.MIN || kind == AggregateKind.MAX;
  }

  /** Whether a later value replaces an earlier one, given how it compares with it. */
  private boolean replaces(int order) {
    return switch (kind) {
      case MIN -> order < 0;
      case MAX -> order > 0;
      case LAST_VALUE -> true;
      case SINGLE_VALUE -> throw ValueLog.moreThanOneValue();
      default -> false;
    };
  }

  private static int compareRows(Vector vector, int a, int b) {
    if (vector instanceof BytesVector v) {
      return Arrays.compareUnsigned(
          v.data,
          v.starts[a],
          v.starts[a] + v.lengths[a],
          v.data,
          v.starts[b],
          v.starts[b] + v.lengths[b]);
    }
    return vector instanceof DoubleVector doubles
        ? Double.compare(doubles.values[a], doubles.values[b])
        : compare(vector.get(a), vector.get(b));
  }

  private static int compare(@Nullable Object a, @Nullable Object b) {
    Object other = Objects.requireNonNull(b);
    if (a instanceof Bytes bytes) {
      return bytes.compareTo((Bytes) other);
    } else if (a instanceof Double number) {
      return number.compareTo((Double) other);
    } else if (a instanceof BigDecimal decimal) {
      return decimal.compareTo((BigDecimal) other);
    }
    return ((Instant) Objects.requireNonNull(a)).compareTo((Instant) other);
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeByte(present[group] ? 1 : 0);
    if (present[group]) {
      ValueCodec.write(type, values[group], out);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    if (in.readByte() != 0) {
      offer(group, ValueCodec.read(type, in));
    }
  }

  @Override
  public void result(int group, VectorBuilder out) {
    out.add(values[group]);
  }
}
