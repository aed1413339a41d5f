package dev.millrace.runtime.stream.serializer;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a type: enough to read or skip its values without its class. It is written to
 * snapshots as JSON.
 *
 * @param kind one of the constants here, or the name of a scalar
 * @param names a struct's fields, an enum's constants, or an Avro schema
 */
public record Schema(String kind, List<String> names, List<Schema> children) {
  static final String STRUCT = "struct";
  static final String ROW = "row";
  static final String SEQUENCE = "sequence";
  static final String MAP = "map";
  static final String ENUM = "enum";
  static final String AVRO = "avro";

  static Schema of(String kind, Schema... children) {
    return new Schema(kind, List.of(), List.of(children));
  }

  /**
   * Reads a value without its class: as maps, lists, numbers, booleans, bytes and text.
   *
   * @param avro decodes a record, given its Avro schema
   */
  @SuppressWarnings("JavaUtilDate") // Users' classes hold these.
  public @Nullable Object readPlain(ByteReader in, BiFunction<String, byte[], Object> avro) {
    if (in.readByte() == 0) {
      return null;
    }
    return switch (kind) {
      case STRUCT, ROW -> {
        in.skip(kind.equals(ROW) ? 1 : 0);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
          fields.put(names.get(i), children.get(i).readPlain(in, avro));
        }
        yield fields;
      }
      case SEQUENCE, MAP -> {
        List<@Nullable Object> members = new ArrayList<>();
        for (int left = in.readVarInt(); left > 0; left--) {
          Object first = children.get(0).readPlain(in, avro);
          members.add(
              kind.equals(MAP)
                  ? Arrays.<@Nullable Object>asList(first, children.get(1).readPlain(in, avro))
                  : first);
        }
        yield members;
      }
      case ENUM -> Bytes.of(in.readSized()).toString();
      case AVRO -> avro.apply(names.get(0), in.readSized());
      default -> {
        Object value = Scalars.named(kind).readValue(in);
        if (value instanceof Date date) {
          yield Instant.ofEpochMilli(date.getTime())
              .plusNanos(date instanceof Timestamp fine ? fine.getNanos() % 1_000_000 : 0)
              .toString();
        }
        yield value instanceof Number || value instanceof Boolean || value instanceof byte[]
            ? value
            : value.toString();
      }
    };
  }

  /** Steps over a value. */
  public void skip(ByteReader in) {
    if (in.readByte() == 0) {
      return;
    }
    switch (kind) {
      case STRUCT -> children.forEach(child -> child.skip(in));
      case ROW -> {
        in.readByte();
        children.forEach(child -> child.skip(in));
      }
      case SEQUENCE, MAP -> {
        for (int left = in.readVarInt(); left > 0; left--) {
          children.forEach(child -> child.skip(in));
        }
      }
      case ENUM, AVRO -> in.skip(in.readVarInt());
      default -> Scalars.named(kind).readValue(in);
    }
  }
}
