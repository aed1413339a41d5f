package dev.millrace.connectors.avro;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.kafka.sink.Writing;
import dev.millrace.connectors.kafka.source.Reading;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import java.util.List;
import org.apache.avro.Schema;

/** Avro: bare records in messages, and container files. */
public final class AvroFormat implements FileFormat {
  private record Settings(boolean legacyTimestamps, boolean json, Codec codec) {
    static Settings of(Options options) {
      return new Settings(
          Schemas.legacyTimestamps(options),
          options.choice("encoding", "binary", "binary", "json").equals("json"),
          requireNonNull(Codec.named(options.choice("codec", "snappy", Codec.names()))));
    }
  }

  @Override
  public String name() {
    return "avro";
  }

  @Override
  public Decoding decoding(List<Field> columns, Options options) {
    Settings settings = Settings.of(options);
    Schema schema = Schemas.derive(columns, settings.legacyTimestamps);
    return new Decoding(
        ChangeMode.APPEND,
        (wanted, notices) -> new MessageDecoder(schema, columns, wanted, settings.json, notices));
  }

  @Override
  public Encoding encoding(List<Field> columns, Options options) {
    Settings settings = Settings.of(options);
    Schema schema = Schemas.derive(columns, settings.legacyTimestamps);
    Encoder binary = new AvroEncoder(schema, columns, "");
    return new Encoding(ChangeMode.APPEND, () -> settings.json ? asJson(binary, schema) : binary);
  }

  @Override
  public Reading reading(List<Field> columns, Options options) {
    Settings.of(options);
    columns.forEach(column -> Schemas.requireSupported(column, column.type()));
    return (file, range, wanted, notices, badRecords) ->
        new ContainerReader(file, range, columns, wanted, notices, badRecords);
  }

  @Override
  public Writing writing(List<Field> columns, Options options) {
    Settings settings = Settings.of(options);
    Schema schema = Schemas.derive(columns, settings.legacyTimestamps);
    Encoder encoder = new AvroEncoder(schema, columns, "");
    String text = schema.toString();
    return file -> new ContainerWriter(file, text, settings.codec, encoder);
  }

  private static Encoder asJson(Encoder binary, Schema schema) {
    Transcoder transcoder = new Transcoder(schema);
    ByteWriter record = new ByteWriter();
    return (batch, row, out) -> {
      binary.encode(batch, row, record.reset());
      out.write(transcoder.toJson(record));
    };
  }
}
