package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.State;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What list and map states share: entries whose subkeys are the namespace, then a member's own
 * part.
 */
abstract class Members<T> implements State {
  final Entries<T> entries;
  final Scope scope;
  final Supplier<Bytes> namespace;

  Members(Entries<T> entries, Scope scope, Supplier<Bytes> namespace) {
    this.entries = entries;
    this.scope = scope;
    this.namespace = namespace;
  }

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
  <V> Iterable<V> members(Bytes prefix, BiFunction<Key, Bytes, V> view) {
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
          public V next() {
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
  ByteWriter begin(ByteWriter subkey) {
    Bytes prefix = namespace.get();
    subkey.reset().write(prefix.array(), prefix.offset(), prefix.length());
    return subkey;
  }
}
