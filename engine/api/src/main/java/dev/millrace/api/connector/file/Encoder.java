package dev.millrace.api.connector.file;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;

/** Writes a record to a file, with whatever ends it. */
@FunctionalInterface
public interface Encoder<T> extends Serializable {
  void encode(T element, OutputStream stream) throws IOException;
}
