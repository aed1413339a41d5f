package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.StateTtlConfig;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored values of one keyed state, as objects, by the current key and a subkey.
 *
 * <p>Values that can change are kept in a bounded cache and written when they leave it or at a
 * barrier. So a large accumulator is not serialized for each record, and a value that is changed in
 * place stays changed, as with Flink's heap state. With a time to live there is no cache, since
 * writing back would count as an update.
 */
final class Entries<T> {
  private static final int CACHED = 4096;

  private final class Cached {
    final Key key;
    final Bytes subkey;
    @Nullable T value;

    Cached(Key key, Bytes subkey, @Nullable T value) {
      this.key = key;
      this.subkey = subkey;
      this.value = value;
    }
  }

  private final ValueCursor table;
  private final Serializer<T> serializer;
  private final boolean refreshOnRead;
  private final @Nullable LinkedHashMap<Bytes, Cached> cache;
  private final ByteWriter address = new ByteWriter();
  private final ByteWriter written = new ByteWriter();

  /** A {@link ValueTable} serves if the subkey is always empty. */
  Entries(ValueCursor table, Serializer<T> serializer, StateTtlConfig ttl, boolean mayCache) {
    this.table = table;
    this.serializer = serializer;
    this.refreshOnRead = ttl.getUpdateType() == StateTtlConfig.UpdateType.OnReadAndWrite;
    boolean caches = mayCache && !serializer.isImmutable() && !ttl.isEnabled();
    this.cache = caches ? new LinkedHashMap<>(64, 0.75f, true) : null;
  }

  boolean contains(Key key, Bytes subkey) {
    return found(key, subkey);
  }

  @Nullable T get(Key key, Bytes subkey) {
    Cached cached = cache == null ? null : cache.get(address(key, subkey));
    if (cached != null) {
      return cached.value;
    }
    if (!found(key, subkey)) {
      return null;
    }
    T value = serializer.read(table.value());
    remember(key, subkey, value);
    return value;
  }

  void put(Key key, Bytes subkey, @Nullable T value) {
    Cached cached = cache == null ? null : cache.get(address(key, subkey));
    if (cached != null) {
      cached.value = value;
    } else {
      write(key, subkey, value);
      remember(key, subkey, value);
    }
  }

  void remove(Key key, Bytes subkey) {
    if (cache != null) {
      cache.remove(address(key, subkey));
    }
    if (seek(key, subkey)) {
      table.remove();
    }
  }

  void flush() {
    if (cache != null) {
      cache.values().forEach(cached -> write(cached.key, cached.subkey, cached.value));
      cache.clear();
    }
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

  /** Follows a lookup of the same entry, whose address is still in the writer. */
  private void remember(Key key, Bytes subkey, @Nullable T value) {
    if (cache == null) {
      return;
    }
    byte[] own = address.toArray();
    Key ownKey = new Key().point(own, 0, key.length(), key.hash());
    cache.put(
        Bytes.of(own), new Cached(ownKey, new Bytes(own, key.length(), subkey.length()), value));
    if (cache.size() > CACHED) {
      Iterator<Cached> oldest = cache.values().iterator();
      Cached leaving = oldest.next();
      oldest.remove();
      write(leaving.key, leaving.subkey, leaving.value);
    }
  }

  /** A serialized key tells its own end, so key and subkey need nothing between them. */
  private Bytes address(Key key, Bytes subkey) {
    address.reset().write(key.array(), key.offset(), key.length());
    address.write(subkey.array(), subkey.offset(), subkey.length());
    return new Bytes(address.array(), 0, address.size());
  }
}
