package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;

/** Numbered keys whose values begin with a number. */
final class Numbers {
  static final int VALUE_BYTES = 100;

  private Numbers() {}

  static Key key(long number) {
    return new Key().point(ordered(number));
  }

  static ByteWriter ordered(long number) {
    ByteWriter bytes = new ByteWriter(Long.BYTES);
    bytes.writeOrderedLong(number);
    return bytes;
  }

  static void put(ValueTable table, long key, long value) {
    table.seek(key(key));
    set(table, value);
  }

  static void set(ValueCursor entry, long value) {
    entry.edit(VALUE_BYTES);
    Words.setLong(entry.valueArray(), entry.valueOffset(), value);
  }

  static void fill(ValueTable table, int keys) {
    for (int key = 0; key < keys; key++) {
      put(table, key, key);
    }
  }

  static long sum(ValueTable table) {
    long sum = 0;
    for (table.scan(); table.next(); ) {
      sum += table.value().readLong();
    }
    return sum;
  }

  static long sumBelow(long end) {
    return end * (end - 1) / 2;
  }
}
