package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds values that can change as objects and writes them back later, so that one which is changed
 * in place stays changed, as with Flink's heap state.
 *
 * <p>A small value is written back when its record or timer has been handled. A large one waits in
 * a bounded cache, so that it is not serialized for each record. A value that may be new is stored
 * before a scan, so that the scan sees it.
 */
final class HeldValues<T> implements Entries<T> {
  private static final int CACHED = 4096;
  private static final int SMALL_BYTES = 256;
  private static final int SMALL_VALUES = 16;

  /** What is done with small values. */
  enum Small {
    /** They are never changed in place, so holding them gains nothing. */
    NOT_HELD,
    /** They are held, and the store has an entry for each, since others look there. */
    STORED_AT_ONCE,
    /** They are held, and serialized only when they are written back. */
    STORED_LATE
  }

  private static final class Held<T> {
    final Key key;
    final Bytes subkey;
    @Nullable T value;
    @Nullable Held<T> next;
    boolean unstored;

    Held(Key key, Bytes subkey, @Nullable T value) {
      this.key = key;
      this.subkey = subkey;
      this.value = value;
    }
  }

  private final StoredValues<T> stored;
  private final Scope scope;
  private final Small policy;
  private final Runnable release = this::releaseSmall;
  private final LinkedHashMap<Bytes, Held<T>> large = new LinkedHashMap<>(64, 0.75f, true);
  private final ByteWriter scratch = new ByteWriter();
  private @Nullable Held<T> small;
  private int smallCount;

  /** The keys and subkeys that it is given must stay as they are until the scope is left. */
  HeldValues(StoredValues<T> stored, Scope scope, Small policy) {
    this.policy = policy;
    this.stored = stored;
    this.scope = scope;
  }

  @Override
  public boolean contains(Key key, Bytes subkey) {
    return heldSmall(key, subkey) != null || stored.contains(key, subkey);
  }

  @Override
  public @Nullable T get(Key key, Bytes subkey) {
    Held<T> held = held(key, subkey);
    if (held != null) {
      return held.value;
    }
    if (!stored.contains(key, subkey)) {
      return null;
    }
    T value = stored.read();
    hold(key, subkey, value);
    return value;
  }

  @Override
  public void put(Key key, Bytes subkey, @Nullable T value) {
    Held<T> held = held(key, subkey);
    if (held != null) {
      held.value = value;
    } else if (policy == Small.STORED_LATE && smallCount < SMALL_VALUES) {
      holdSmall(key, subkey, value).unstored = true;
    } else {
      stored.put(key, subkey, value);
      hold(key, subkey, value);
    }
  }

  @Override
  public void remove(Key key, Bytes subkey) {
    Held<T> before = null;
    for (Held<T> held = small; held != null; before = held, held = held.next) {
      if (isAt(held, key, subkey)) {
        if (before == null) {
          small = held.next;
        } else {
          before.next = held.next;
        }
      }
    }
    if (!large.isEmpty()) {
      large.remove(address(key, subkey));
    }
    stored.remove(key, subkey);
  }

  @Override
  public void subkeysFrom(Key key, ByteWriter from, Predicate<ByteReader> taker) {
    for (Held<T> held = small; held != null; held = held.next) {
      if (held.unstored) {
        stored.put(held.key, held.subkey, held.value);
        held.unstored = false;
      }
    }
    stored.subkeysFrom(key, from, taker);
  }

  @Override
  public void flush() {
    releaseSmall();
    large.values().forEach(this::writeBack);
    large.clear();
  }

  private @Nullable Held<T> held(Key key, Bytes subkey) {
    Held<T> held = heldSmall(key, subkey);
    return held != null || large.isEmpty() ? held : large.get(address(key, subkey));
  }

  private @Nullable Held<T> heldSmall(Key key, Bytes subkey) {
    Held<T> held = small;
    while (held != null && !isAt(held, key, subkey)) {
      held = held.next;
    }
    return held;
  }

  /** Holds the value on which the store stands. */
  private void hold(Key key, Bytes subkey, @Nullable T value) {
    if (stored.length() > SMALL_BYTES || smallCount == SMALL_VALUES) {
      holdLarge(key, subkey, value);
    } else if (policy != Small.NOT_HELD) {
      holdSmall(key, subkey, value);
    }
  }

  private Held<T> holdSmall(Key key, Bytes subkey, @Nullable T value) {
    if (smallCount++ == 0) {
      scope.onLeaving(release);
    }
    Held<T> held = new Held<>(key, subkey, value);
    held.next = small;
    small = held;
    return held;
  }

  private void holdLarge(Key key, Bytes subkey, @Nullable T value) {
    byte[] own = address(key, subkey).toArray();
    large.put(
        Bytes.of(own),
        new Held<>(
            new Key().point(own, 0, key.length(), key.hash()),
            new Bytes(own, key.length(), subkey.length()),
            value));
    // A visit that takes one value and removes it must move no other: a scan may stand on it.
    if (large.size() > CACHED + 1) {
      evictIfFull();
    } else if (large.size() > CACHED) {
      scope.onLeaving(this::evictIfFull);
    }
  }

  private void evictIfFull() {
    if (large.size() > CACHED) {
      Iterator<Held<T>> oldest = large.values().iterator();
      writeBack(oldest.next());
      oldest.remove();
    }
  }

  private void releaseSmall() {
    smallCount = 0;
    try {
      for (Held<T> held = small; held != null; held = small) {
        small = held.next;
        writeBack(held);
        if (held.unstored && stored.length() > SMALL_BYTES) {
          holdLarge(held.key, held.subkey, held.value);
        }
      }
    } finally {
      // One value that cannot be stored does not take the others with it.
      if (small != null) {
        releaseSmall();
      }
    }
  }

  private void writeBack(Held<T> held) {
    stored.putIfChanged(held.key, held.subkey, held.value);
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  private static boolean isAt(Held<?> held, Key key, Bytes subkey) {
    return (held.subkey == subkey || held.subkey.equals(subkey))
        && (held.key == key || bytes(held.key).equals(bytes(key)));
  }

  private static Bytes bytes(Key key) {
    return new Bytes(key.array(), key.offset(), key.length());
  }

  /** A serialized key tells its own end, so key and subkey need nothing between them. */
  private Bytes address(Key key, Bytes subkey) {
    scratch.reset().write(key.array(), key.offset(), key.length());
    scratch.write(subkey.array(), subkey.offset(), subkey.length());
    return new Bytes(scratch.array(), 0, scratch.size());
  }
}
