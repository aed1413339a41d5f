package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import java.util.function.Consumer;

/** Finds the entries of one keyed state in the store. */
public interface Locator {
  /** Stands on an entry, and tells whether it has a value. */
  boolean seek(Key key, Bytes subkey);

  /** The entry that was last sought or stepped to. */
  ValueCursor cursor();

  /** Stands on each entry in turn. A key comes once for each of its entries. */
  void forEachEntry(Consumer<Key> action);

  /** For a state whose subkeys are always empty. */
  record InValues(ValueTable cursor) implements Locator {
    @Override
    public boolean seek(Key key, Bytes subkey) {
      return cursor.seek(key);
    }

    @Override
    public void forEachEntry(Consumer<Key> action) {
      for (cursor.scan(); cursor.next(); ) {
        action.accept(cursor.key());
      }
    }
  }

  /** For a state with many entries under one key. */
  record InMaps(MapTable cursor) implements Locator {
    @Override
    public boolean seek(Key key, Bytes subkey) {
      return cursor.seek(key, subkey.array(), subkey.offset(), subkey.length());
    }

    @Override
    public void forEachEntry(Consumer<Key> action) {
      for (cursor.scanAll(); cursor.next(); ) {
        action.accept(cursor.key());
      }
    }
  }
}
