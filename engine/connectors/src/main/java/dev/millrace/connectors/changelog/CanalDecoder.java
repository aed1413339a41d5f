package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.ParseErrors;
import dev.millrace.connectors.format.Rows;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns Canal's messages, each with any number of rows, into inserts, updates and deletes. */
final class CanalDecoder implements Decoder {
  private static final int DATA = 0;
  private static final int OLD = 1;
  private static final int TYPE = 2;

  private final Changes changes;
  private final MetadataReader metadata;
  private final List<Bytes> names;
  private final List<Pattern> filters;
  private final EnvelopeReader origins;
  private final EnvelopeReader envelopes;

  /** Reads {@code old} as maps, which tell a column that was NULL from one that did not change. */
  private final EnvelopeReader changedColumns;

  private final ParseErrors errors;
  private final Notices notices;

  CanalDecoder(
      List<Field> columns,
      int[] wanted,
      Map<String, Pattern> filters,
      JsonSettings settings,
      Notices notices) {
    this.changes = new Changes(columns, CanalFormat.METADATA, wanted);
    DataType row = changes.rowType();
    DataType maps = DataType.array(DataType.map(DataType.STRING, DataType.STRING));
    this.metadata = new MetadataReader(changes.metadata(), settings, notices);
    this.names = row.fields().stream().map(field -> Bytes.of(field.name())).toList();
    this.filters = List.copyOf(filters.values());
    this.origins =
        new EnvelopeReader(
            filters.keySet().stream().map(name -> new Field(name, DataType.STRING)).toList(),
            settings,
            notices);
    this.envelopes =
        new EnvelopeReader(
            List.of(
                new Field("data", DataType.array(row)),
                new Field("old", DataType.array(row)),
                new Field("type", DataType.STRING)),
            settings,
            notices);
    this.changedColumns = new EnvelopeReader(List.of(new Field("old", maps)), settings, notices);
    this.errors = settings.errors();
    this.notices = notices;
  }

  @Override
  public Rows rows() {
    return changes.rows();
  }

  @Override
  public void decodeMessage(byte[] data, int from, int to) {
    // Looked at first, since the rows of other tables need not suit this one's types.
    List<List<?>> origin = filters.isEmpty() ? null : origins.read(data, from, to);
    if (origin != null && origin.stream().noneMatch(this::included)) {
      return;
    }
    List<List<?>> messages = envelopes.read(data, from, to);
    for (int i = 0; i < messages.size(); i++) {
      int index = i;
      try {
        if (origin == null || included(origin.get(i))) {
          addChanges(
              messages.get(i),
              metadata.read(data, from, to, i),
              () -> changedColumns.read(data, from, to).get(index));
        }
      } catch (MalformedRecordException e) {
        errors.badRecord(e, notices);
      }
    }
  }

  private boolean included(List<?> origin) {
    for (int i = 0; i < filters.size(); i++) {
      if (!filters.get(i).matcher(Objects.toString(origin.get(i), "")).matches()) {
        return false;
      }
    }
    return true;
  }

  private void addChanges(List<?> message, List<?> about, Supplier<List<?>> changed) {
    String type = Objects.toString(message.get(TYPE), "");
    switch (type) {
      case "INSERT", "DELETE" -> {
        for (Object row : rowsOf(message, DATA)) {
          changes.add(type.equals("INSERT") ? Change.INSERT : Change.DELETE, (List<?>) row, about);
        }
      }
      case "UPDATE" ->
          addUpdates(rowsOf(message, DATA), rowsOf(message, OLD), changed.get(), about);
      case "CREATE" -> {}
      default ->
          throw new MalformedRecordException(
              "The 'type' is %s; only 'INSERT', 'UPDATE', 'DELETE' and 'CREATE' can be read."
                  .formatted(MalformedRecordException.excerpt(type)));
    }
  }

  private void addUpdates(List<?> newRows, List<?> oldRows, List<?> changedMessage, List<?> about) {
    if (oldRows.size() < newRows.size()) {
      throw new MalformedRecordException("The update has fewer rows in 'old' than in 'data'.");
    }
    for (int i = 0; i < newRows.size(); i++) {
      List<?> after = (List<?>) newRows.get(i);
      Map<?, ?> changed = (Map<?, ?>) ((List<?>) changedMessage.get(0)).get(i);
      List<@Nullable Object> before = new ArrayList<>(after);
      for (int column = 0; column < names.size(); column++) {
        if (changed.containsKey(names.get(column))) {
          before.set(column, ((List<?>) oldRows.get(i)).get(column));
        }
      }
      changes.add(Change.UPDATE_BEFORE, before, about);
      changes.add(Change.UPDATE_AFTER, after, about);
    }
  }

  private static List<?> rowsOf(List<?> message, int member) {
    if (message.get(member) instanceof List<?> list && !list.contains(null)) {
      return list;
    }
    throw new MalformedRecordException(
        "The message has no array of rows in '%s'.".formatted(member == DATA ? "data" : "old"));
  }
}
