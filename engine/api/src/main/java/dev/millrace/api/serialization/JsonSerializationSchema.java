package dev.millrace.api.serialization;

/** Writes each record as one JSON value, with times in ISO 8601. */
public class JsonSerializationSchema<T> implements SerializationSchema<T> {
  @Override
  public byte[] serialize(T element) {
    return JsonBinding.ENGINE.write(element);
  }
}
