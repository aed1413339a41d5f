package dev.millrace.runtime.stream.io;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.stream.serializer.Schema;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.util.Objects;

/** Stores single values with their schema, so that a program whose class has changed reads them. */
record SelfDescribing<T>(Serializer<T> serializer) {
  byte[] encode(T value) {
    ByteWriter out = new ByteWriter();
    byte[] schema = Json.write(serializer.schema());
    out.writeSized(schema, 0, schema.length);
    serializer.write(Objects.requireNonNull(value, "A position or committable is null"), out);
    return out.toArray();
  }

  T decode(byte[] bytes) throws IOException {
    ByteReader in = ByteReader.of(bytes);
    return Objects.requireNonNull(
        serializer.reading(Json.read(in.readSized(), Schema.class)).read(in));
  }
}
