package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.json.JsonEncoder;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import java.util.List;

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
}
