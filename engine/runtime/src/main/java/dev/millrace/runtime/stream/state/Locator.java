package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds the entries of one keyed state in the store. */
public interface Locator extends Slots {
  /** The entry that was last sought or stepped to. */
  ValueCursor cursor();

  @Override
  default ByteReader value() {
    return cursor().value();
  }

  @Override
  default void put(ByteWriter value) {
    cursor().put(value);
  }

  @Override
  default void remove() {
    cursor().discard();
  }

  @Override
  default void refresh() {
    cursor().edit(cursor().valueLength());
  }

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
    public void subkeysFrom(Key key, ByteWriter from, Predicate<ByteReader> taker) {
      ((SortedTable) cursor).scanFrom(key, from);
      boolean wanted = true;
      while (wanted && cursor.next()) {
        wanted = taker.test(cursor.subkey());
      }
    }

    @Override
    public void forEachEntry(Consumer<Key> action) {
      for (cursor.scanAll(); cursor.next(); ) {
        action.accept(cursor.key());
      }
    }
  }
}
