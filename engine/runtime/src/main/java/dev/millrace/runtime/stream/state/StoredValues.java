package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the values of one keyed state in the store. A function mostly updates what it
 * has just read, so the entry of the last call is not sought again.
 */
final class StoredValues<T> implements Entries<T> {
  private final Locator locator;
  private final Serializer<T> serializer;
  private final Scope scope;
  private final boolean refreshOnRead;
  private final ByteWriter written = new ByteWriter();
  private @Nullable Key soughtKey;
  private @Nullable Bytes soughtSubkey;
  private long soughtVisit = Scope.NO_VISIT;
  private boolean found;

  StoredValues(Locator locator, Serializer<T> serializer, Scope scope, boolean refreshOnRead) {
    this.locator = locator;
    this.serializer = serializer;
    this.scope = scope;
    this.refreshOnRead = refreshOnRead;
  }

  @Override
  public boolean contains(Key key, Bytes subkey) {
    if (seek(key, subkey) && refreshOnRead) {
      locator.cursor().edit(length());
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
    locator.cursor().put(written);
    found = true;
  }

  @Override
  public void remove(Key key, Bytes subkey) {
    if (seek(key, subkey)) {
      locator.cursor().remove();
      soughtVisit = Scope.NO_VISIT;
    }
  }

  @Override
  public SortedTable forScan() {
    soughtVisit = Scope.NO_VISIT;
    return (SortedTable) locator.cursor();
  }

  /** The value that was just found. */
  @Nullable T read() {
    return serializer.read(locator.cursor().value());
  }

  /** The size in bytes of the value that was just found or written. */
  int length() {
    return locator.cursor().valueLength();
  }

  /** Leaves an entry alone if it would not change, so that no checkpoint has to write it. */
  void putIfChanged(Key key, Bytes subkey, @Nullable T value) {
    serializer.write(value, written.reset());
    if (!seek(key, subkey) || !isWritten(locator.cursor())) {
      locator.cursor().put(written);
      found = true;
    }
  }

  /** Rewrites every value from its stored schema to the present one. */
  void migrate(Serializer.Reader<T> stored) {
    forEachEntry(
        key -> {
          serializer.write(stored.read(locator.cursor().value()), written.reset());
          locator.cursor().put(written);
        });
  }

  void forEachEntry(Consumer<Key> action) {
    soughtVisit = Scope.NO_VISIT;
    locator.forEachEntry(action);
  }

  private boolean isWritten(ValueCursor entry) {
    int start = entry.valueOffset();
    return Arrays.equals(
        entry.valueArray(), start, start + entry.valueLength(), written.array(), 0, written.size());
  }

  @SuppressWarnings("ReferenceEquality") // Within one visit, the same view has the same bytes.
  private boolean seek(Key key, Bytes subkey) {
    if (soughtVisit != scope.visit() || soughtSubkey != subkey || soughtKey != key) {
      found = locator.seek(key, subkey);
      soughtVisit = scope.visit();
      soughtSubkey = subkey;
      soughtKey = key;
    }
    return found;
  }
}
