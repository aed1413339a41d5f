package dev.millrace.api.serialization;

import dev.millrace.api.typeinfo.TypeInformation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads each message as one JSON value, into the fields of a class or record. */
public class JsonDeserializationSchema<T> extends AbstractDeserializationSchema<T> {
  public JsonDeserializationSchema(Class<T> type) {
    super(type);
  }

  public JsonDeserializationSchema(TypeInformation<T> type) {
    super(type);
  }

  /** A tombstone has no value, and is skipped. */
  @Override
  public @Nullable T deserialize(byte @Nullable [] message) throws IOException {
    return message == null
        ? null
        : JsonBinding.ENGINE.read(message, getProducedType().getTypeClass());
  }
}
