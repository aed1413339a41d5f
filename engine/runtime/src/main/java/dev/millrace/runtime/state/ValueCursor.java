package dev.millrace.runtime.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;

/**
 * The entry on which a table stands after a seek or a step. Views of its bytes are valid until the
 * next call that moves the cursor or changes that table; other tables do not disturb them.
 */
public interface ValueCursor {
  byte[] valueArray();

  int valueOffset();

  int valueLength();

  /**
   * Makes the value writable in place through {@link #valueArray}, creating the entry if the seek
   * found none. The value gets the given length: its start is kept and new bytes are zero.
   */
  void edit(int length);

  /** Removes the entry, if it exists. A scan may go on with the next one. */
  void remove();

  /** Likewise, for a caller who keeps no view of the entry's bytes, which may be written over. */
  default void discard() {
    remove();
  }

  /** The value, through a reader that belongs to the table. */
  ByteReader value();

  /** Like {@link StateStore#prefetch}, for this table alone. */
  void prefetch(Keys keys, int from, int to);

  default void prefetch(Keys keys) {
    prefetch(keys, 0, keys.size());
  }

  /** Sets the value, creating the entry if the seek found none. */
  default void put(byte[] source, int offset, int length) {
    edit(length);
    System.arraycopy(source, offset, valueArray(), valueOffset(), length);
  }

  default void put(ByteWriter written) {
    edit(written.size());
    Words.copyFresh(written.array(), 0, valueArray(), valueOffset(), written.size());
  }
}
