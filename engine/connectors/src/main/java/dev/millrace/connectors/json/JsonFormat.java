package dev.millrace.connectors.json;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.format.RecordStarts;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import java.util.List;

/** One JSON object for each row. */
public final class JsonFormat implements Format {
  @Override
  public String name() {
    return "json";
  }

  @Override
  public Decoding decoding(List<Field> columns, Options options) {
    JsonSettings settings = settings(columns, options);
    return new Decoding(
        ChangeMode.APPEND,
        (wanted, notices) -> new JsonDecoder(columns, wanted, settings, notices));
  }

  @Override
  public RecordStarts recordStarts(Options options) {
    return RecordStarts.LINES;
  }

  @Override
  public Encoding encoding(List<Field> columns, Options options) {
    JsonSettings settings = settings(columns, options);
    return new Encoding(ChangeMode.APPEND, () -> new JsonEncoder(columns, settings));
  }

  private static JsonSettings settings(List<Field> columns, Options options) {
    options.flag("decode.json-parser.enabled", true);
    return JsonSettings.of(columns, options, options.flag(JsonSettings.FAIL_ON_MISSING, false));
  }
}
