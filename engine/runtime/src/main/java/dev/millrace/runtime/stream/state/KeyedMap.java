package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.MapState;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.AbstractMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map with one entry for each of its keys. */
final class KeyedMap<K, V> extends Members<V> implements MapState<K, V> {
  private final Serializer<K> keys;
  private final ByteWriter subkey = new ByteWriter();
  private @Nullable K lastKey;
  private @Nullable Bytes lastNamespace;
  private Bytes lastSubkey = Bytes.EMPTY;

  KeyedMap(Entries<V> entries, Serializer<K> keys, Scope scope, Supplier<Bytes> namespace) {
    super(entries, scope, namespace);
    this.keys = keys;
  }

  @Override
  public @Nullable V get(K key) {
    return entries.get(scope.key(), subkey(key));
  }

  @Override
  public void put(K key, @Nullable V value) {
    entries.put(scope.key(), subkey(key), value);
  }

  @Override
  public void putAll(Map<K, V> added) {
    added.forEach(this::put);
  }

  @Override
  public void remove(K key) {
    entries.remove(scope.key(), subkey(key));
  }

  @Override
  public boolean contains(K key) {
    return entries.contains(scope.key(), subkey(key));
  }

  @Override
  public Iterable<Map.Entry<K, V>> entries() {
    int prefix = namespace.get().length();
    return members(
        namespace.get(),
        (key, member) ->
            new AbstractMap.SimpleEntry<K, V>(keyIn(member, prefix), entries.get(key, member)) {
              @Override
              public V setValue(V value) {
                entries.put(key, member, value);
                return super.setValue(value);
              }
            });
  }

  @Override
  public Iterable<K> keys() {
    int prefix = namespace.get().length();
    return members(namespace.get(), (key, member) -> keyIn(member, prefix));
  }

  @Override
  @SuppressWarnings("NullAway") // As in Flink, a value may be null.
  public Iterable<V> values() {
    return members(namespace.get(), entries::get);
  }

  @Override
  public Iterator<Map.Entry<K, V>> iterator() {
    return entries().iterator();
  }

  /** A put after a get has the very same subkey, by which its entry is known again. */
  @SuppressWarnings("ReferenceEquality")
  private Bytes subkey(K key) {
    Bytes prefix = namespace.get();
    if (key != lastKey || prefix != lastNamespace || !keys.isImmutable()) {
      keys.write(key, begin(subkey));
      lastKey = key;
      lastNamespace = prefix;
      lastSubkey = Bytes.of(subkey.toArray());
    }
    return lastSubkey;
  }

  @SuppressWarnings("NullAway") // As in Flink, a key may be null.
  private K keyIn(Bytes member, int prefix) {
    return keys.read(new ByteReader().point(member.array(), prefix, member.length() - prefix));
  }
}
