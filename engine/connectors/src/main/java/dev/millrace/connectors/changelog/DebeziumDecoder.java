package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.Rows;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns Debezium's messages into inserts, updates and deletes. */
final class DebeziumDecoder implements Decoder {
  private static final int BEFORE = 0;
  private static final int AFTER = 1;
  private static final int OPERATION = 2;

  private final Changes changes;
  private final MetadataReader metadata;
  private final EnvelopeReader envelopes;
  private final boolean wrapped;
  private final JsonSettings settings;
  private final Notices notices;

  /** A wrapped message has its change under {@code payload}, beside a schema. */
  DebeziumDecoder(
      List<Field> columns, int[] wanted, boolean wrapped, JsonSettings settings, Notices notices) {
    this.changes = new Changes(columns, DebeziumFormat.metadata(wrapped), wanted);
    DataType row = changes.rowType();
    List<Field> members =
        List.of(
            new Field("before", row), new Field("after", row), new Field("op", DataType.STRING));
    this.metadata = new MetadataReader(changes.metadata(), settings, notices);
    this.envelopes =
        new EnvelopeReader(
            wrapped ? List.of(new Field("payload", DataType.row(members))) : members,
            settings,
            notices);
    this.wrapped = wrapped;
    this.settings = settings;
    this.notices = notices;
  }

  @Override
  public Rows rows() {
    return changes.rows();
  }

  @Override
  public void decodeMessage(byte[] data, int from, int to) {
    List<List<?>> messages = envelopes.read(data, from, to);
    for (int i = 0; i < messages.size(); i++) {
      try {
        List<?> message = messages.get(i);
        addChange(wrapped ? (List<?>) message.get(0) : message, metadata.read(data, from, to, i));
      } catch (MalformedRecordException e) {
        settings.errors().badRecord(e, notices);
      }
    }
  }

  private void addChange(@Nullable List<?> message, List<?> about) {
    if (message == null || message.get(OPERATION) == null) {
      throw new MalformedRecordException(
          "The message has no 'op'. If its change is %sunder 'payload', set '%s' = '%s'."
              .formatted(
                  wrapped ? "not " : "",
                  settings.options().key(DebeziumFormat.SCHEMA_INCLUDE),
                  !wrapped));
    }
    String operation = message.get(OPERATION).toString();
    switch (operation) {
      case "c", "r" -> changes.add(Change.INSERT, after(message), about);
      case "d" -> changes.add(Change.DELETE, before(message), about);
      case "u" -> {
        List<?> after = after(message);
        changes.add(Change.UPDATE_BEFORE, before(message), about);
        changes.add(Change.UPDATE_AFTER, after, about);
      }
      default ->
          throw new MalformedRecordException(
              "The 'op' is %s; only 'c', 'r', 'u' and 'd' can be read."
                  .formatted(MalformedRecordException.excerpt(operation)));
    }
  }

  private static List<?> before(List<?> message) {
    if (message.get(BEFORE) instanceof List<?> row) {
      return row;
    }
    throw new MalformedRecordException(
        "The update or delete has no 'before'. In PostgreSQL, give the table REPLICA IDENTITY FULL.");
  }

  private static List<?> after(List<?> message) {
    if (message.get(AFTER) instanceof List<?> row) {
      return row;
    }
    throw new MalformedRecordException("The insert or update has no 'after'.");
  }
}
