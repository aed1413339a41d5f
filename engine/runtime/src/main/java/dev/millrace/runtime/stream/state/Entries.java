package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.StateTtlConfig;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored values of one keyed state, as objects, by the current key and a subkey.
 *
 * <p>A value that can change is held as an object and written back later, so that one which is
 * changed in place stays changed, as with Flink's heap state. A small one is written back once
 * another key is used. A large one waits in a bounded cache, so that it is not serialized for each
 * record. With a time to live nothing is held, since writing back would count as an update.
 */
final class Entries<T> {
  private static final int CACHED = 4096;
  private static final int SMALL_BYTES = 128;
  private static final int SMALL_VALUES_PER_KEY = 16;

  private final class Held {
    final Bytes address;
    final Key key;
    final Bytes subkey;
    @Nullable T value;

    Held(Key of, Bytes under, @Nullable T value) {
      byte[] own = address(of, under).toArray();
      this.address = Bytes.of(own);
      this.key = new Key().point(own, 0, of.length(), of.hash());
      this.subkey = new Bytes(own, of.length(), under.length());
      this.value = value;
    }
  }

  private final ValueCursor table;
  private final Serializer<T> serializer;
  private final boolean refreshOnRead;
  private final boolean holds;
  private final List<Held> small = new ArrayList<>();
  private final LinkedHashMap<Bytes, Held> cache = new LinkedHashMap<>(64, 0.75f, true);
  private final ByteWriter scratch = new ByteWriter();
  private final ByteWriter written = new ByteWriter();

  /** A {@link ValueTable} serves if the subkey is always empty. */
  Entries(ValueCursor table, Serializer<T> serializer, StateTtlConfig ttl, boolean mayHold) {
    this.table = table;
    this.serializer = serializer;
    this.refreshOnRead = ttl.getUpdateType() == StateTtlConfig.UpdateType.OnReadAndWrite;
    this.holds = mayHold && !serializer.isImmutable() && !ttl.isEnabled();
  }

  boolean contains(Key key, Bytes subkey) {
    return found(key, subkey);
  }

  @Nullable T get(Key key, Bytes subkey) {
    Held held = held(key, subkey);
    if (held != null) {
      return held.value;
    }
    if (!found(key, subkey)) {
      return null;
    }
    T value = serializer.read(table.value());
    hold(key, subkey, value, table.valueLength());
    return value;
  }

  void put(Key key, Bytes subkey, @Nullable T value) {
    Held held = held(key, subkey);
    if (held != null) {
      held.value = value;
    } else {
      write(key, subkey, value);
      hold(key, subkey, value, written.size());
    }
  }

  void remove(Key key, Bytes subkey) {
    Held held = held(key, subkey);
    if (held != null && !small.remove(held)) {
      cache.remove(held.address);
    }
    if (seek(key, subkey)) {
      table.remove();
    }
  }

  void flush() {
    releaseSmall();
    cache.values().forEach(this::writeBack);
    cache.clear();
  }

  /** Rewrites every value from its stored schema to the present one. */
  void migrate(Serializer.Reader<T> stored) {
    forEachEntry(
        key -> {
          serializer.write(stored.read(table.value()), written.reset());
          table.put(written);
        });
  }

  /** Stands on each entry in turn. A key comes once for each of its entries. */
  void forEachEntry(Consumer<Key> action) {
    if (table instanceof ValueTable values) {
      for (values.scan(); values.next(); ) {
        action.accept(values.key());
      }
    } else {
      MapTable maps = (MapTable) table;
      for (maps.scanAll(); maps.next(); ) {
        action.accept(maps.key());
      }
    }
  }

  private boolean found(Key key, Bytes subkey) {
    boolean found = seek(key, subkey);
    if (found && refreshOnRead) {
      table.edit(table.valueLength());
    }
    return found;
  }

  private boolean seek(Key key, Bytes subkey) {
    return table instanceof ValueTable values
        ? values.seek(key)
        : ((MapTable) table).seek(key, subkey.array(), subkey.offset(), subkey.length());
  }

  private void write(Key key, Bytes subkey, @Nullable T value) {
    serializer.write(value, written.reset());
    seek(key, subkey);
    table.put(written);
  }

  private void writeBack(Held held) {
    write(held.key, held.subkey, held.value);
  }

  private @Nullable Held held(Key key, Bytes subkey) {
    if (!holds) {
      return null;
    }
    if (!small.isEmpty() && small.get(0).key.hash() != key.hash()) {
      releaseSmall();
    }
    if (small.isEmpty() && cache.isEmpty()) {
      return null;
    }
    Bytes address = address(key, subkey);
    for (Held held : small) {
      if (held.address.equals(address)) {
        return held;
      }
    }
    return cache.get(address);
  }

  private void hold(Key key, Bytes subkey, @Nullable T value, int bytes) {
    if (!holds) {
      return;
    }
    Held held = new Held(key, subkey, value);
    if (bytes <= SMALL_BYTES && small.size() < SMALL_VALUES_PER_KEY) {
      small.add(held);
      return;
    }
    cache.put(held.address, held);
    if (cache.size() > CACHED) {
      Iterator<Held> oldest = cache.values().iterator();
      writeBack(oldest.next());
      oldest.remove();
    }
  }

  private void releaseSmall() {
    small.forEach(this::writeBack);
    small.clear();
  }

  /** A serialized key tells its own end, so key and subkey need nothing between them. */
  private Bytes address(Key key, Bytes subkey) {
    scratch.reset().write(key.array(), key.offset(), key.length());
    scratch.write(subkey.array(), subkey.offset(), subkey.length());
    return new Bytes(scratch.array(), 0, scratch.size());
  }
}
