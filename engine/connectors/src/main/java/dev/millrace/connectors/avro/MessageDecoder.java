package dev.millrace.connectors.avro;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.Rows;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.Field;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Decodes messages of one record each, which are taken to have the table's own schema. */
final class MessageDecoder implements Decoder {
  private final Rows rows;
  private final ValueReader reader;
  private final Notices notices;
  private final @Nullable Transcoder json;
  private final AvroInput in = new AvroInput();

  /** Takes the rows of transcoded messages, whose strings are not in the caller's buffer. */
  private final Rows transcoded;

  MessageDecoder(
      Schema schema, List<Field> columns, int[] wanted, boolean isJson, Notices notices) {
    this.rows = new Rows(columns, wanted);
    this.notices = notices;
    this.json = isJson ? new Transcoder(schema) : null;
    this.transcoded = new Rows(columns, wanted);
    List<Field> fields = Arrays.stream(wanted).mapToObj(columns::get).toList();
    this.reader = RecordReaders.of(schema, null, fields, isJson ? transcoded : rows, notices);
  }

  @Override
  public Rows rows() {
    return rows;
  }

  @Override
  public boolean expectsUtf8() {
    return json != null;
  }

  @Override
  public void decodeMessage(byte[] data, int from, int to) {
    if (json != null) {
      byte[] binary = json.toBinary(data, from, to);
      in.point(Arrays.copyOf(binary, binary.length + PADDING), 0, binary.length);
      transcoded.truncate(0);
      transcoded.pointInto(in.data);
      reader.read(in, transcoded.beginRow());
      rows.addRow(Change.INSERT, transcoded.row(0));
      return;
    }
    in.point(data, from, to);
    try {
      reader.read(in, rows.beginRow());
    } catch (MalformedRecordException e) {
      rows.abandonRow();
      throw new MalformedRecordException(e.fault() + advice(data, from, to));
    }
    if (in.remaining() > 0) {
      notices.once(
          "trailing", () -> "Bytes after the last column are ignored." + advice(data, from, to));
    }
    rows.endRow();
  }

  private static String advice(byte[] data, int from, int to) {
    return to - from >= ConfluentDecoder.HEADER_BYTES && data[from] == 0 && data[from + 1] == 0
        ? " The message begins like one from a schema registry; if it is, use the format 'avro-confluent'."
        : " A message has no schema, so the table's columns, types and NOT NULL must be the writer's.";
  }
}
