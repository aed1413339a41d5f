package dev.millrace.api.typeinfo;

import dev.millrace.api.RefusedException;
import java.util.List;
import org.apache.avro.generic.GenericRecord;

/** The type of Avro's generic records of one schema. The program brings its own Avro library. */
public final class GenericRecordAvroTypeInfo extends TypeInformation<GenericRecord> {
  private final String schema;

  /** Takes an Avro {@code Schema}, as an object since its class is the program's own. */
  public GenericRecordAvroTypeInfo(Object schema) {
    super(recordClass(schema), List.of(), List.of(), null);
    this.schema = schema.toString();
  }

  /** As JSON. */
  public String schema() {
    return schema;
  }

  @SuppressWarnings("unchecked")
  private static Class<GenericRecord> recordClass(Object schema) {
    try {
      return (Class<GenericRecord>)
          Class.forName(
              "org.apache.avro.generic.GenericRecord", false, schema.getClass().getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new RefusedException("A " + schema.getClass() + " is no Avro Schema. Give one.", e);
    }
  }
}
