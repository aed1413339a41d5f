package dev.millrace.runtime.state;

/** State with one value for each key. */
public interface ValueTable extends ValueCursor {
  /**
   * Stands on a key, and tells whether it has a value. The key's bytes must stay as they are while
   * the table stands on it.
   */
  boolean seek(Key key);

  /** Starts a scan of all entries, in no order. Entries may be edited or removed, not added. */
  void scan();

  /** Steps to the next entry of the scan; false at its end. */
  boolean next();

  /** The key of the entry that the scan stands on. */
  Key key();

  boolean isEmpty();

  void clear();
}
