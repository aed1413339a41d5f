package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.json.JsonEncoder;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Changes as Canal spells them. An update is written as a delete and an insert. */
public final class CanalFormat implements Format {
  static final List<Metadata> METADATA =
      List.of(
          Metadata.of("database", DataType.STRING, "database"),
          Metadata.of("table", DataType.STRING, "table"),
          Metadata.of("sql-type", DataType.map(DataType.STRING, DataType.INT), "sqlType"),
          Metadata.of("pk-names", DataType.array(DataType.STRING), "pkNames"),
          Metadata.of("ingestion-timestamp", Metadata.INSTANT, "ts"),
          Metadata.of("event-timestamp", Metadata.INSTANT, "es"));

  @Override
  public String name() {
    return "canal-json";
  }

  @Override
  public Decoding decoding(List<Field> columns, Options options) {
    JsonSettings settings = JsonSettings.of(columns, options, false);
    Map<String, Pattern> filters = filters(options);
    return new Decoding(
        ChangeMode.RETRACT,
        Metadata.fields(METADATA),
        (wanted, notices) -> new CanalDecoder(columns, wanted, filters, settings, notices));
  }

  @Override
  public Encoding encoding(List<Field> columns, Options options) {
    JsonSettings settings = JsonSettings.of(columns, options, false);
    filters(options);
    return new Encoding(
        ChangeMode.RETRACT,
        () ->
            new EnvelopeEncoder(
                new JsonEncoder(columns, settings),
                "{\"data\":[ROW],\"type\":\"INSERT\"}",
                "{\"data\":[ROW],\"type\":\"DELETE\"}"));
  }

  /** The patterns that members of a message must match, by the members' names. */
  private static Map<String, Pattern> filters(Options options) {
    Map<String, Pattern> filters = new TreeMap<>();
    for (String member : List.of("database", "table")) {
      Pattern pattern =
          options.parsed(member + ".include", "a regular expression", Pattern::compile);
      if (pattern != null) {
        filters.put(member, pattern);
      }
    }
    return filters;
  }
}
