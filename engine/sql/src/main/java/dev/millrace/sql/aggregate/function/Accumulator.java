package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.VectorBuilder;

/** The running state of one aggregate call for many groups, in arrays indexed by group. */
interface Accumulator {
  /** Makes room for so many groups, keeping the present ones. */
  void grow(int capacity);

  /** Empties the groups from {@code from} up to but not including {@code to}. */
  void clear(int from, int to);

  void update(Updates updates);

  void write(int group, ByteWriter out);

  /** Adds a written state, whose rows count as later than the group's own. */
  void merge(int group, ByteReader in);

  /** Gives an empty group a written state. */
  default void read(int group, ByteReader in) {
    merge(group, in);
  }

  /** Adds the single values that are stored for the group's key in another scope. */
  default void mergeValues(int group, ValueSpace source, long scope) {}

  void result(int group, VectorBuilder out);
}
