package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.VectorBuilder;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.sql.udf.UserAggregation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Holds a user's accumulator for each group that has had a row. */
final class UserAccumulator implements Accumulator {
  private final UserAggregation.Runner function;
  private final Serializer<Object> serializer;
  private final @Nullable Object[] values;
  private @Nullable Object[] states = {};

  UserAccumulator(UserAggregation call) {
    function = new UserAggregation.Runner(call);
    serializer = call.serializer();
    values = new Object[call.arguments().size()];
  }

  @Override
  public void grow(int capacity) {
    states = Arrays.copyOf(states, capacity);
  }

  @Override
  public void clear(int from, int to) {
    Arrays.fill(states, from, to, null);
  }

  @Override
  public void update(Updates updates) {
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      int group = updates.groups[row];
      for (int argument = 0; argument < values.length; argument++) {
        values[argument] = updates.arguments[argument].get(row);
      }
      states[group] = function.update(states[group], values, updates.signs[row] > 0);
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    serializer.write(states[group], out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    Object other = serializer.read(in);
    Object own = states[group];
    if (own == null) {
      states[group] = other;
    } else if (other != null) {
      function.merge(own, other);
    }
  }

  @Override
  public void result(int group, VectorBuilder out) {
    out.add(function.result(states[group]));
  }
}
