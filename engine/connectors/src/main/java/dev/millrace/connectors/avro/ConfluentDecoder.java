package dev.millrace.connectors.avro;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.Rows;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.row.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Decodes each message by the schema that its header names. */
final class ConfluentDecoder implements Decoder {
  /** A zero, and the schema's id with its high byte first. */
  static final int HEADER_BYTES = 5;

  private final Registry registry;
  private final @Nullable Schema expected;
  private final List<Field> fields;
  private final Rows rows;
  private final Notices notices;
  private final Map<Integer, ValueReader> readers = new HashMap<>();
  private final AvroInput in = new AvroInput();
  private @Nullable ValueReader reader;
  private int readerId;

  ConfluentDecoder(
      Registry registry,
      @Nullable Schema expected,
      List<Field> columns,
      int[] wanted,
      Notices notices) {
    this.registry = registry;
    this.expected = expected;
    this.fields = Arrays.stream(wanted).mapToObj(columns::get).toList();
    this.rows = new Rows(columns, wanted);
    this.notices = notices;
  }

  @Override
  public Rows rows() {
    return rows;
  }

  @Override
  public boolean expectsUtf8() {
    return false;
  }

  @Override
  public void decodeMessage(byte[] data, int from, int to) {
    if (to - from < HEADER_BYTES || data[from] != 0) {
      throw new MalformedRecordException(
          "The message does not begin with a schema's id. Without a registry, use the format 'avro'.");
    }
    int id = Integer.reverseBytes(Words.getInt(data, from + 1));
    if (reader == null || id != readerId) {
      reader =
          readers.computeIfAbsent(
              id, absent -> RecordReaders.of(registry.schema(id), expected, fields, rows, notices));
      readerId = id;
    }
    in.point(data, from + HEADER_BYTES, to);
    try {
      reader.read(in, rows.beginRow());
    } catch (MalformedRecordException e) {
      rows.abandonRow();
      throw new MalformedRecordException(e.fault() + " The writer's schema has the id " + id + ".");
    }
    rows.endRow();
  }
}
