package dev.millrace.runtime.stream.serializer;

import dev.millrace.runtime.bytes.ByteReader;
import java.util.List;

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

  void skip(ByteReader in) {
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
