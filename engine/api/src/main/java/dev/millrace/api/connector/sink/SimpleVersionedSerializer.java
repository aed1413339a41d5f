package dev.millrace.api.connector.sink;

import java.io.IOException;

/** Turns values into bytes, which are stored with the version that wrote them. */
public interface SimpleVersionedSerializer<E> {
  int getVersion();

  byte[] serialize(E value) throws IOException;

  E deserialize(int version, byte[] bytes) throws IOException;
}
