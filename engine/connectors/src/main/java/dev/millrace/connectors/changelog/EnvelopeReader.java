package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.Rows;
import dev.millrace.connectors.json.JsonDecoder;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.runtime.row.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Reads chosen members of the JSON messages that wrap changes, as boxed values. */
final class EnvelopeReader {
  private final JsonDecoder json;

  EnvelopeReader(List<Field> members, JsonSettings settings, Notices notices) {
    json =
        new JsonDecoder(members, IntStream.range(0, members.size()).toArray(), settings, notices);
  }

  /** The members of each message in the record, which is usually one. */
  List<List<?>> read(byte[] data, int from, int to) {
    Rows rows = json.rows();
    rows.truncate(0);
    json.begin(data, false);
    json.decodeMessage(data, from, to);
    return rows.size() == 1
        ? List.of(rows.row(0))
        : IntStream.range(0, rows.size()).<List<?>>mapToObj(rows::row).toList();
  }
}
