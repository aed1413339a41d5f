package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.json.JsonDecoder;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads chosen members of the JSON messages that wrap changes, as boxed values. */
final class EnvelopeReader {
  private final JsonDecoder json;

  EnvelopeReader(List<Field> members, JsonSettings settings, Notices notices) {
    json =
        new JsonDecoder(members, IntStream.range(0, members.size()).toArray(), settings, notices);
  }

  /** The type of a row that has just the wanted columns. */
  static DataType rowType(List<Field> columns, int[] wanted) {
    return DataType.row(Arrays.stream(wanted).mapToObj(columns::get).toList());
  }

  /** A row for each message in the record, which is usually one. */
  RowBatch read(byte[] data, int from, int to) {
    json.begin(data, false);
    json.decodeMessage(data, from, to);
    return json.rows().build();
  }
}
