package dev.millrace.connectors.avro;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.kafka.sink.Writing;
import dev.millrace.connectors.kafka.source.Reading;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.OptionException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro records that begin with the id of their schema in a schema registry. */
public final class ConfluentFormat implements FileFormat {
  private record Settings(
      Registry registry, @Nullable String subject, @Nullable Schema given, Schema schema) {
    static Settings of(List<Field> columns, Options options) {
      Registry registry = new Registry(new RegistryAccess(options));
      String subject = options.text(RegistryAccess.spelling(options, "subject"));
      String option = RegistryAccess.spelling(options, "schema");
      boolean legacy = Schemas.legacyTimestamps(options);
      String text = options.text(option);
      if (text == null) {
        return new Settings(registry, subject, null, Schemas.derive(columns, legacy));
      }
      columns.forEach(column -> Schemas.requireSupported(column, column.type()));
      try {
        Schema given = new Schema.Parser().parse(text);
        if (given.getType() != Schema.Type.RECORD) {
          throw new IllegalArgumentException("It is not a record");
        }
        for (Field column : columns) {
          if (given.getField(column.name()) == null) {
            throw new IllegalArgumentException("It has no field `" + column.name() + "`");
          }
        }
        return new Settings(registry, subject, given, given);
      } catch (RuntimeException e) {
        throw unsuitable(options, e);
      }
    }
  }

  @Override
  public String name() {
    return "avro-confluent";
  }

  @Override
  public Decoding decoding(List<Field> columns, Options options) {
    Settings settings = Settings.of(columns, options);
    return new Decoding(
        ChangeMode.APPEND,
        (wanted, notices) ->
            new ConfluentDecoder(settings.registry, settings.given, columns, wanted, notices));
  }

  @Override
  public Encoding encoding(List<Field> columns, Options options) {
    Settings settings = Settings.of(columns, options);
    String subject = settings.subject;
    if (subject == null) {
      throw options.invalid(
          "subject", "is missing. Set it to the subject to register the schema under");
    }
    try {
      Encoder records = new AvroEncoder(settings.schema, columns, "");
      return new Encoding(
          ChangeMode.APPEND,
          () -> new Framing(records, () -> settings.registry.register(subject, settings.schema)));
    } catch (IllegalArgumentException e) {
      throw unsuitable(options, e);
    }
  }

  @Override
  public Reading reading(List<Field> columns, Options options) {
    throw notForFiles();
  }

  @Override
  public Writing writing(List<Field> columns, Options options) {
    throw notForFiles();
  }

  private static OptionException notForFiles() {
    return new OptionException(
        "format", "The format 'avro-confluent' is for messages. For files, use 'avro'.");
  }

  private static OptionException unsuitable(Options options, RuntimeException cause) {
    return options.invalid(
        RegistryAccess.spelling(options, "schema"),
        "must be an Avro schema that suits the table. "
            + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
  }

  /** Registers the schema at the first record, so that planning contacts nothing. */
  private static final class Framing implements Encoder {
    private final Encoder records;
    private final Supplier<Integer> registration;
    private byte @Nullable [] header;

    Framing(Encoder records, Supplier<Integer> registration) {
      this.records = records;
      this.registration = registration;
    }

    @Override
    public void encode(RowBatch batch, int row, ByteWriter out) {
      if (header == null) {
        header =
            ByteBuffer.allocate(ConfluentDecoder.HEADER_BYTES)
                .putInt(1, registration.get())
                .array();
      }
      out.write(header);
      records.encode(batch, row, out);
    }
  }
}
