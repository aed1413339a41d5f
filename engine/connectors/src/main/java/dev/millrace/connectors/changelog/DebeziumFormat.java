package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.json.JsonEncoder;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Changes as Debezium's JSON converter spells them. An update is written as delete and create. */
public final class DebeziumFormat implements Format {
  static final String SCHEMA_INCLUDE = "schema-include";

  @Override
  public String name() {
    return "debezium-json";
  }

  @Override
  public Decoding decoding(List<Field> columns, Options options) {
    JsonSettings settings = JsonSettings.of(columns, options, false);
    boolean wrapped = options.flag(SCHEMA_INCLUDE, false);
    return new Decoding(
        ChangeMode.RETRACT,
        Metadata.fields(metadata(wrapped)),
        (wanted, notices) -> new DebeziumDecoder(columns, wanted, wrapped, settings, notices));
  }

  @Override
  public Encoding encoding(List<Field> columns, Options options) {
    JsonSettings settings = JsonSettings.of(columns, options, false);
    if (options.flag(SCHEMA_INCLUDE, false)) {
      throw options.invalid(SCHEMA_INCLUDE, "is only for reading. Remove it from this table");
    }
    String noBefore = settings.omitNulls() ? "" : "\"before\":null,";
    String noAfter = settings.omitNulls() ? "" : "\"after\":null,";
    return new Encoding(
        ChangeMode.RETRACT,
        () ->
            new EnvelopeEncoder(
                new JsonEncoder(columns, settings),
                "{" + noBefore + "\"after\":ROW,\"op\":\"c\"}",
                "{\"before\":ROW," + noAfter + "\"op\":\"d\"}"));
  }

  static List<Metadata> metadata(boolean wrapped) {
    List<Metadata> all = new ArrayList<>(List.of(Metadata.of("schema", DataType.STRING, "schema")));
    for (Metadata ofChange :
        List.of(
            Metadata.of("ingestion-timestamp", Metadata.INSTANT, "ts_ms"),
            Metadata.of("source.timestamp", Metadata.INSTANT, "source", "ts_ms"),
            Metadata.of("source.database", DataType.STRING, "source", "db"),
            Metadata.of("source.schema", DataType.STRING, "source", "schema"),
            Metadata.of("source.table", DataType.STRING, "source", "table"),
            Metadata.of(
                "source.properties", DataType.map(DataType.STRING, DataType.STRING), "source"))) {
      List<String> path = Stream.concat(Stream.of("payload"), ofChange.path().stream()).toList();
      all.add(wrapped ? new Metadata(ofChange.field(), path) : ofChange);
    }
    return all;
  }
}
