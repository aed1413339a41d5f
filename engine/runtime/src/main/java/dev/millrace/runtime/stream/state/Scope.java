package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What keyed states and timers stand for at the moment: a key and, for window state, a namespace.
 */
public final class Scope {
  /** No visit has this number. */
  public static final long NO_VISIT = -1;

  private final Serializer<Object> keys;
  private final ByteReader reader = new ByteReader();
  private @Nullable Key key;
  private @Nullable Object keyObject;
  private Bytes namespace = Bytes.EMPTY;
  private long visit;
  private Runnable[] releases = new Runnable[4];
  private int pendingReleases;

  public Scope(Serializer<Object> keys) {
    this.keys = keys;
  }

  /** Begins a visit to a key, whose bytes must stay as they are until {@link #leave}. */
  public void enter(Key visited) {
    key = visited;
  }

  /** Writes back what states have held for this visit, and leaves no key current. */
  public void leave() {
    try {
      while (pendingReleases > 0) {
        releases[--pendingReleases].run();
      }
    } finally {
      // After a failure, what is still held must not reach the next key.
      if (pendingReleases > 0) {
        leave();
      }
      key = null;
      keyObject = null;
      visit++;
    }
  }

  /** Tells one visit from all others. */
  public long visit() {
    return visit;
  }

  void onLeaving(Runnable release) {
    if (pendingReleases == releases.length) {
      releases = Arrays.copyOf(releases, 2 * pendingReleases);
    }
    releases[pendingReleases++] = release;
  }

  /** No namespace of an operator may begin with another. */
  public void setNamespace(Bytes bytes) {
    namespace = bytes;
  }

  public Key key() {
    if (key == null) {
      throw new IllegalStateException(
          "There is no current key here. Use keyed state and timers only for a keyed record or a timer.");
    }
    return key;
  }

  public Object keyObject() {
    if (keyObject == null) {
      keyObject = Objects.requireNonNull(keys.read(key().into(reader)));
    }
    return keyObject;
  }

  public Bytes namespace() {
    return namespace;
  }
}
