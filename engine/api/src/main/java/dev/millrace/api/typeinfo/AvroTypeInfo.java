package dev.millrace.api.typeinfo;

import java.util.List;

/** The type of a generated Avro class, which {@link TypeInformation#of(Class)} gives too. */
public final class AvroTypeInfo<T> extends TypeInformation<T> {
  public AvroTypeInfo(Class<T> generated) {
    super(generated, List.of(), List.of(), null);
  }
}
