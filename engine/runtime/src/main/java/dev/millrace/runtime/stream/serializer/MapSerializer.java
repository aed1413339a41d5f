package dev.millrace.runtime.stream.serializer;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps: a count, then each key with its value. */
final class MapSerializer extends Serializer<Map<@Nullable Object, @Nullable Object>> {
  private final Supplier<Map<@Nullable Object, @Nullable Object>> factory;
  private final Serializer<Object> keys;
  private final Serializer<Object> values;

  MapSerializer(
      Supplier<Map<@Nullable Object, @Nullable Object>> factory,
      Serializer<Object> keys,
      Serializer<Object> values) {
    super(false);
    this.factory = factory;
    this.keys = keys;
    this.values = values;
  }

  @Override
  public Schema schema() {
    return Schema.of(Schema.MAP, keys.schema(), values.schema());
  }

  @Override
  void writeValue(Map<@Nullable Object, @Nullable Object> map, ByteWriter out) {
    out.writeVarLong(map.size());
    map.forEach(
        (key, value) -> {
          keys.write(key, out);
          values.write(value, out);
        });
  }

  @Override
  Map<@Nullable Object, @Nullable Object> readValue(ByteReader in) {
    return readWith(keys::read, values::read, in);
  }

  @Override
  Map<@Nullable Object, @Nullable Object> copyValue(Map<@Nullable Object, @Nullable Object> map) {
    Map<@Nullable Object, @Nullable Object> copy = factory.get();
    map.forEach((key, value) -> copy.put(keys.copy(key), values.copy(value)));
    return copy;
  }

  @Override
  Reader<Map<@Nullable Object, @Nullable Object>> evolvedValues(Schema stored, String path) {
    Serializers.requireSameKeys(keys, stored.children().get(0), path);
    Reader<Object> storedValues = values.reading(stored.children().get(1), path);
    return in -> readWith(keys::read, storedValues, in);
  }

  private Map<@Nullable Object, @Nullable Object> readWith(
      Reader<Object> key, Reader<Object> value, ByteReader in) {
    Map<@Nullable Object, @Nullable Object> map = factory.get();
    for (int left = in.readVarInt(); left > 0; left--) {
      map.put(key.read(in), value.read(in));
    }
    return map;
  }
}
