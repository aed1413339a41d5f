package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import org.jspecify.annotations.Nullable;

/** The values of one keyed state, as objects, by a key and a subkey. */
interface Entries<T> {
  boolean contains(Key key, Bytes subkey);

  @Nullable T get(Key key, Bytes subkey);

  void put(Key key, Bytes subkey, @Nullable T value);

  void remove(Key key, Bytes subkey);

  /** The table of a list or map, to scan for subkeys until the next call here. */
  SortedTable forScan();

  /** Brings the store up to date. */
  default void flush() {}
}
