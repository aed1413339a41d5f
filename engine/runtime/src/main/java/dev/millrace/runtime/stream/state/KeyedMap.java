package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.MapState;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.AbstractMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map state. An entry's subkey is the namespace, then the map's key. */
final class KeyedMap<K, V> implements MapState<K, V> {
  private final Entries<V> entries;
  private final Scope scope;
  private final Supplier<Bytes> namespace;
  private final Serializer<K> keys;
  private final ByteWriter subkey = new ByteWriter();
  private @Nullable K lastKey;
  private @Nullable Bytes lastNamespace;
  private Bytes lastSubkey = Bytes.EMPTY;

  KeyedMap(Entries<V> entries, Serializer<K> keys, Scope scope, Supplier<Bytes> namespace) {
    this.entries = entries;
    this.scope = scope;
    this.namespace = namespace;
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

  @Override
  public boolean isEmpty() {
    return !new Subkeys(entries, scope.key(), namespace.get()).hasNext();
  }

  @Override
  public void clear() {
    Key key = scope.key();
    new Subkeys(entries, key, namespace.get())
        .forEachRemaining(subkey -> entries.remove(key, subkey));
  }

  /**
   * The current key's members as the view makes them of a key and a subkey. Its iterators can
   * remove.
   */
  private <M> Iterable<M> members(Bytes prefix, BiFunction<Key, Bytes, M> view) {
    Key key = scope.key().copy();
    return () ->
        new Iterator<>() {
          private final Subkeys subkeys = new Subkeys(entries, key, prefix);
          private @Nullable Bytes ahead;
          private @Nullable Bytes last;

          @Override
          public boolean hasNext() {
            // One that was read ahead may have been removed, or have expired.
            while ((ahead == null || !entries.contains(key, ahead)) && subkeys.hasNext()) {
              ahead = subkeys.next();
            }
            return ahead != null && entries.contains(key, ahead);
          }

          @Override
          public M next() {
            if (ahead == null && !hasNext()) {
              throw new NoSuchElementException();
            }
            Bytes subkey = Objects.requireNonNull(ahead);
            last = subkey;
            ahead = null;
            return view.apply(key, subkey);
          }

          @Override
          public void remove() {
            entries.remove(key, Objects.requireNonNull(last, "next() has not been called"));
          }
        };
  }

  /** Empties the writer, and writes the current namespace. */
  private ByteWriter begin() {
    Bytes prefix = namespace.get();
    subkey.reset().write(prefix.array(), prefix.offset(), prefix.length());
    return subkey;
  }

  /** A put after a get has the very same subkey, by which its entry is known again. */
  @SuppressWarnings("ReferenceEquality")
  private Bytes subkey(K key) {
    Bytes prefix = namespace.get();
    if (key != lastKey || prefix != lastNamespace || !keys.isImmutable()) {
      keys.write(key, begin());
      lastKey = key;
      lastNamespace = prefix;
      // With room behind it, a short subkey can be compared as one word.
      byte[] own = new byte[Math.max(Long.BYTES, subkey.size())];
      Words.copyFresh(subkey.array(), 0, own, 0, subkey.size());
      lastSubkey = new Bytes(own, 0, subkey.size());
    }
    return lastSubkey;
  }

  @SuppressWarnings("NullAway") // As in Flink, a key may be null.
  private K keyIn(Bytes member, int prefix) {
    return keys.read(new ByteReader().point(member.array(), prefix, member.length() - prefix));
  }
}
