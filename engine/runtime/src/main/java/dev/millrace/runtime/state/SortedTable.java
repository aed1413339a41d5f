package dev.millrace.runtime.state;

import dev.millrace.runtime.bytes.ByteWriter;

/** A {@link MapTable} whose scans go by the unsigned bytes of the subkeys, ascending by default. */
public interface SortedTable extends MapTable {
  /**
   * Gives up the order while the operator runs, which makes keys with many entries faster. What is
   * stored is the same, so a later program may use the order again. Only while opening.
   */
  MapTable withoutOrder();

  /** Whether {@link #prefetchEntries} is worth its cost. */
  boolean outgrowsCache();

  /** Brings into the processor's cache what a seek for each key with its subkey will read. */
  void prefetchEntries(Keys keys, Keys subkeys);

  /** Starts an ascending scan at the first subkey that is at or after {@code from}. */
  void scanFrom(Key key, ByteWriter from);

  /** Starts a descending scan at the key's last subkey. */
  void scanBackward(Key key);

  /** Starts a descending scan at the last subkey that is at or before {@code from}. */
  void scanBackwardFrom(Key key, ByteWriter from);
}
