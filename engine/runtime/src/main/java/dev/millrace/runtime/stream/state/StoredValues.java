package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and writes the values of one keyed state in the store. */
final class StoredValues<T> implements Entries<T> {
  private final Slots slots;
  private final Serializer<T> serializer;
  private final Scope scope;
  private final boolean refreshOnRead;
  private final ByteWriter written = new ByteWriter();
  private final LastSeek last = new LastSeek();
  private boolean found;
  private int length;

  StoredValues(Slots slots, Serializer<T> serializer, Scope scope, boolean refreshOnRead) {
    this.slots = slots;
    this.serializer = serializer;
    this.scope = scope;
    this.refreshOnRead = refreshOnRead;
  }

  @Override
  public boolean contains(Key key, Bytes subkey) {
    if (seek(key, subkey) && refreshOnRead) {
      slots.refresh();
    }
    return found;
  }

  @Override
  public @Nullable T get(Key key, Bytes subkey) {
    return contains(key, subkey) ? read() : null;
  }

  @Override
  public void put(Key key, Bytes subkey, @Nullable T value) {
    serializer.write(value, written.reset());
    seek(key, subkey);
    store();
  }

  @Override
  public void remove(Key key, Bytes subkey) {
    if (seek(key, subkey)) {
      slots.remove();
      last.forget();
    }
  }

  @Override
  public void subkeysFrom(Key key, ByteWriter from, Predicate<ByteReader> taker) {
    last.forget();
    slots.subkeysFrom(key, from, taker);
  }

  /** The value that was just found. */
  @Nullable T read() {
    ByteReader value = slots.value();
    length = value.remaining();
    return serializer.read(value);
  }

  /** The size in bytes of the value that was just read or written. */
  int length() {
    return length;
  }

  /** Leaves an entry alone if it would not change, so that no checkpoint has to write it. */
  void putIfChanged(Key key, Bytes subkey, @Nullable T value) {
    serializer.write(value, written.reset());
    length = written.size();
    if (!seek(key, subkey) || !isWritten(slots.value())) {
      store();
    }
  }

  /** Rewrites every value from its stored schema to the present one. */
  void migrate(Serializer.Reader<T> stored) {
    forEachEntry(
        key -> {
          serializer.write(stored.read(slots.value()), written.reset());
          slots.put(written);
        });
  }

  void forEachEntry(Consumer<Key> action) {
    last.forget();
    slots.forEachEntry(action);
  }

  private void store() {
    slots.put(written);
    length = written.size();
    found = true;
  }

  private boolean isWritten(ByteReader value) {
    int start = value.position();
    return value.remaining() == written.size()
        && Arrays.equals(
            value.array(), start, start + value.remaining(), written.array(), 0, written.size());
  }

  private boolean seek(Key key, Bytes subkey) {
    if (last.moveTo(scope, key, subkey)) {
      found = slots.seek(key, subkey);
    }
    return found;
  }
}
