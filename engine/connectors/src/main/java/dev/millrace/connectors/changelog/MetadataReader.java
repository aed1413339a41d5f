package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.json.JsonSettings;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the wanted metadata of messages. Each has a reader of its own, as two may share a member.
 */
final class MetadataReader {
  private final List<Metadata> wanted;
  private final List<EnvelopeReader> readers;

  MetadataReader(List<Metadata> wanted, JsonSettings settings, Notices notices) {
    this.wanted = wanted;
    this.readers =
        wanted.stream()
            .map(it -> new EnvelopeReader(List.of(member(it)), settings, notices))
            .toList();
  }

  /** The values for one of the record's messages. */
  List<?> read(byte[] data, int from, int to, int message) {
    if (wanted.isEmpty()) {
      return List.of();
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      Object value = readers.get(i).read(data, from, to).get(message);
      for (int depth = 0; depth < wanted.get(i).path().size() && value != null; depth++) {
        value = ((List<?>) value).get(0);
      }
      values.add(value);
    }
    return values;
  }

  private static Field member(Metadata metadata) {
    // Times are sent as epoch milliseconds, which is also how they are held.
    DataType type =
        metadata.field().type().equals(Metadata.INSTANT)
            ? DataType.BIGINT
            : metadata.field().type();
    List<String> path = metadata.path();
    for (int depth = path.size() - 1; depth > 0; depth--) {
      type = DataType.row(List.of(new Field(path.get(depth), type)));
    }
    return new Field(path.get(0), type);
  }
}
