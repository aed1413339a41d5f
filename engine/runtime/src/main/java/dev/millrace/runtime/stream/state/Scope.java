package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What keyed states and timers stand for at the moment: a key and, for window state, a namespace.
 */
public final class Scope {
  private final Serializer<Object> keys;
  private final ByteReader reader = new ByteReader();
  private @Nullable Key key;
  private @Nullable Object keyObject;
  private Bytes namespace = Bytes.EMPTY;

  public Scope(Serializer<Object> keys) {
    this.keys = keys;
  }

  /** The object is read from the bytes when it is asked for, if it is not given. */
  public void setKey(@Nullable Key bytes, @Nullable Object object) {
    key = bytes;
    keyObject = object;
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
