package dev.millrace.runtime.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;

/**
 * State with a map from subkeys to values for each key. Every entry is stored on its own, so one
 * key may have millions. The bytes of a key and subkey must stay as they are while the table stands
 * on them.
 */
public interface MapTable extends ValueCursor {
  /** Stands on a subkey of a key, and tells whether it has a value. This ends any scan. */
  boolean seek(Key key, byte[] subkey, int offset, int length);

  default boolean seek(Key key, ByteWriter subkey) {
    return seek(key, subkey.array(), 0, subkey.size());
  }

  /**
   * Starts a scan of one key's entries, in no order. Entries may be edited or removed, not added.
   */
  void scan(Key key);

  /** Adds an entry that the caller knows to be absent, so that no file is asked for it. */
  void addNew(Key key, ByteWriter subkey, ByteWriter value);

  /** Whether a seek is sure to need no file. */
  boolean isInMemory();

  /** False only if no key has an entry. It reads no file. */
  boolean mayHaveAny();

  /** Starts a scan of the entries of all keys, with each key's entries together. */
  void scanAll();

  /** Steps to the next entry of the scan; false at its end. */
  boolean next();

  /** The key of the entry that the scan stands on. */
  Key key();

  /** The subkey of the entry that the scan stands on, through a reader that the table owns. */
  ByteReader subkey();

  /** How many entries a key has. With a time to live, expired ones may still count. */
  int size(Key key);

  void removeAll(Key key);
}
