package dev.millrace.connectors.avro;

import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.runtime.bytes.ByteWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Turns Avro's JSON encoding into the binary one and back, by way of Avro's own library. */
final class Transcoder {
  private final Schema schema;
  private final GenericDatumReader<Object> reader;
  private final GenericDatumWriter<Object> writer;

  Transcoder(Schema schema) {
    this.schema = schema;
    this.reader = new GenericDatumReader<>(schema);
    this.writer = new GenericDatumWriter<>(schema);
  }

  static byte[] defaultValue(Schema.Field field) {
    try {
      return new Transcoder(field.schema()).write(GenericData.get().getDefaultValue(field), false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] toBinary(byte[] json, int from, int to) {
    try {
      InputStream text = new ByteArrayInputStream(json, from, to - from);
      return write(reader.read(null, DecoderFactory.get().jsonDecoder(schema, text)), false);
    } catch (IOException | RuntimeException e) {
      throw new MalformedRecordException(
          "The record is not Avro's JSON encoding of the table's schema: %s."
              .formatted(String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
    }
  }

  byte[] toJson(ByteWriter binary) {
    try {
      return write(
          reader.read(
              null, DecoderFactory.get().binaryDecoder(binary.array(), 0, binary.size(), null)),
          true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] write(Object value, boolean json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    org.apache.avro.io.Encoder encoder =
        json
            ? EncoderFactory.get().jsonEncoder(schema, bytes)
            : EncoderFactory.get().directBinaryEncoder(bytes, null);
    writer.write(value, encoder);
    encoder.flush();
    return bytes.toByteArray();
  }
}
