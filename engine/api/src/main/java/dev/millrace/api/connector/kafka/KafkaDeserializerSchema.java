package dev.millrace.api.connector.kafka;

import dev.millrace.api.serialization.DeserializationSchema;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.Collector;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads the values of records with one of Kafka's own deserializers. */
final class KafkaDeserializerSchema<T> implements KafkaRecordDeserializationSchema<T> {
  private final Class<? extends Deserializer<T>> type;
  private final Map<String, String> configuration;
  private transient @Nullable Deserializer<T> deserializer;

  KafkaDeserializerSchema(
      Class<? extends Deserializer<T>> type, Map<String, String> configuration) {
    this.type = type;
    this.configuration = Map.copyOf(configuration);
  }

  @Override
  public void open(DeserializationSchema.InitializationContext context) {
    deserializer = Plugins.create(type);
    Plugins.configure(deserializer, configuration, deserializer::configure, false);
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) {
    T value =
        Objects.requireNonNull(deserializer)
            .deserialize(record.topic(), record.headers(), record.value());
    if (value != null) {
      out.collect(value);
    }
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return TypeExtractor.ofArgument(Plugins.create(type), Deserializer.class, 0);
  }
}
