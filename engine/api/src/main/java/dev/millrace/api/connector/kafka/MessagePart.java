package dev.millrace.api.connector.kafka;

import dev.millrace.api.serialization.SerializationSchema;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Makes the key or the value of a Kafka record. */
interface MessagePart<T> extends Serializable {
  void open(SerializationSchema.InitializationContext context) throws Exception;

  byte @Nullable [] serialize(String topic, T element);

  record OfSchema<T>(SerializationSchema<? super T> schema) implements MessagePart<T> {
    @Override
    public void open(SerializationSchema.InitializationContext context) throws Exception {
      schema.open(context);
    }

    @Override
    public byte @Nullable [] serialize(String topic, T element) {
      return schema.serialize(element);
    }
  }

  final class OfSerializer<T> implements MessagePart<T> {
    private final Class<? extends Serializer<? super T>> type;
    private final Map<String, String> configuration;
    private final boolean isKey;
    private transient @Nullable Serializer<? super T> serializer;

    OfSerializer(
        Class<? extends Serializer<? super T>> type,
        Map<String, String> configuration,
        boolean isKey) {
      this.type = type;
      this.configuration = Map.copyOf(configuration);
      this.isKey = isKey;
    }

    @Override
    public void open(SerializationSchema.InitializationContext context) {
      serializer = Plugins.create(type);
      Plugins.configure(serializer, configuration, serializer::configure, isKey);
    }

    @Override
    public byte @Nullable [] serialize(String topic, T element) {
      return Objects.requireNonNull(serializer).serialize(topic, element);
    }
  }
}
