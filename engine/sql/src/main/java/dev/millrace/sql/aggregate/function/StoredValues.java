package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An accumulator whose values lie on a shelf, one entry each. A computed result is kept with the
 * group, so that it can be retracted as it was sent even after some of the values have expired.
 */
abstract class StoredValues implements Accumulator {
  final AggregateSpec call;
  final List<DataType> types;
  final GroupTable groups;
  final ValueShelf shelf;
  private @Nullable Object[] results = {};
  private boolean[] known = {};

  StoredValues(AggregateSpec call, List<DataType> types, GroupTable groups, ValueShelf shelf) {
    this.call = call;
    this.types = types;
    this.groups = groups;
    this.shelf = shelf;
  }

  /** Computes the result of the group at which the shelf stands. */
  abstract @Nullable Object compute();

  /** Turns the shelf to a group that is about to change. */
  final void change(int group) {
    known[group] = false;
    shelf.at(groups.key(group), groups.scope(group));
  }

  /** Writes all of a row's arguments. */
  final void writeArguments(Updates updates, int row, ByteWriter out) {
    for (int i = 0; i < types.size(); i++) {
      ValueCodec.write(types.get(i), updates.arguments[i], row, out);
    }
  }

  @Override
  public final void grow(int capacity) {
    results = Arrays.copyOf(results, capacity);
    known = Arrays.copyOf(known, capacity);
  }

  @Override
  public final void clear(int from, int to) {
    Arrays.fill(results, from, to, null);
    Arrays.fill(known, from, to, false);
  }

  @Override
  public final void write(int group, ByteWriter out) {
    out.writeByte(known[group] ? 1 : 0);
    if (known[group]) {
      ValueCodec.write(call.resultType(), results[group], out);
    }
  }

  @Override
  public final void read(int group, ByteReader in) {
    known[group] = in.readByte() != 0;
    results[group] = known[group] ? ValueCodec.read(call.resultType(), in) : null;
  }

  @Override
  public final void merge(int group, ByteReader in) {
    read(group, in);
    known[group] = false;
  }

  @Override
  public final void result(int group, VectorBuilder out) {
    if (!known[group]) {
      change(group);
      results[group] = compute();
      known[group] = true;
    }
    out.add(results[group]);
  }
}
