package dev.millrace.runtime.stream.serializer;

import dev.millrace.api.typeinfo.GenericRecordAvroTypeInfo;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;
import java.util.List;

/** Avro records, generated or generic, in Avro's encoding and under its rules of evolution. */
final class AvroSerializer extends Serializer<Object> {
  private final AvroLibrary avro;
  private final Object present;
  private final Schema schema;
  private final Object writer;
  private final Object reader;

  AvroSerializer(TypeInformation<?> type, boolean forKey) {
    super(false);
    Class<?> raw = type.getTypeClass();
    if (type instanceof GenericRecordAvroTypeInfo generic) {
      avro = new AvroLibrary(raw, false);
      present = avro.parse(generic.schema());
    } else if (is(raw, "org.apache.avro.specific.SpecificRecord") && !raw.isInterface()) {
      avro = new AvroLibrary(raw, true);
      present = avro.schemaOf(raw);
      avro.trustClassesOf(present);
    } else {
      throw new UnstorableException(
          "does not tell its Avro schema. State the type with a GenericRecordAvroTypeInfo");
    }
    String canonical = avro.canonical(present);
    if (forKey && canonical.contains("\"type\":\"map\"")) {
      throw new UnstorableException("holds an Avro map, which has no fixed order. Use an array");
    }
    schema = new Schema(Schema.AVRO, List.of(canonical), List.of());
    writer = avro.writer(present);
    reader = avro.reader(present, present);
  }

  static boolean handles(Class<?> type) {
    return is(type, "org.apache.avro.generic.IndexedRecord");
  }

  private static boolean is(Class<?> type, String name) {
    return type.getName().equals(name)
        || (type.getSuperclass() != null && is(type.getSuperclass(), name))
        || Arrays.stream(type.getInterfaces()).anyMatch(parent -> is(parent, name));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  void writeValue(Object value, ByteWriter out) {
    byte[] bytes = avro.encode(writer, value);
    out.writeSized(bytes, 0, bytes.length);
  }

  @Override
  Object readValue(ByteReader in) {
    return avro.decode(reader, in.readSized());
  }

  @Override
  Object copyValue(Object value) {
    return avro.copy(present, value);
  }

  @Override
  Reader<Object> evolvedValues(Schema stored, String path) {
    Object earlier = avro.parse(stored.names().get(0));
    List<String> conflicts = avro.conflicts(earlier, present);
    if (!conflicts.isEmpty()) {
      throw new IncompatibleSchemaException(
          path,
          "has an Avro schema that cannot read the stored one: " + String.join(", ", conflicts));
    }
    Object resolving = avro.reader(earlier, present);
    return in -> avro.decode(resolving, in.readSized());
  }
}
