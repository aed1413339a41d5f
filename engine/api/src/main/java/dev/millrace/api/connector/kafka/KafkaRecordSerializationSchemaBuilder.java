package dev.millrace.api.connector.kafka;

import dev.millrace.api.RefusedException;
import dev.millrace.api.serialization.SerializationSchema;
import java.util.Map;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Puts a record schema together. It needs a topic and a value serializer. */
// The setters narrow the element type, as Flink's do; whatever was set before takes a wider one.
@SuppressWarnings("unchecked")
public final class KafkaRecordSerializationSchemaBuilder<IN> {
  private @Nullable String topic;
  private @Nullable TopicSelector<? super IN> selector;
  private @Nullable MessagePart<? super IN> key;
  private @Nullable MessagePart<? super IN> value;
  private @Nullable KafkaPartitioner<? super IN> partitioner;
  private @Nullable HeaderProvider<? super IN> headers;

  public KafkaRecordSerializationSchemaBuilder<IN> setTopic(String name) {
    topic = name;
    return setTopicSelector(element -> name);
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setTopicSelector(
      TopicSelector<? super T> topics) {
    KafkaRecordSerializationSchemaBuilder<T> self = narrowed(selector, "topic");
    self.selector = topics;
    return self;
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setKeySerializationSchema(
      SerializationSchema<? super T> keys) {
    return withKey(new MessagePart.OfSchema<T>(keys));
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setKafkaKeySerializer(
      Class<? extends Serializer<? super T>> type) {
    return withKey(new MessagePart.OfSerializer<T>(type, Map.of(), true));
  }

  public <T extends IN, S extends Serializer<? super T>>
      KafkaRecordSerializationSchemaBuilder<T> setKafkaKeySerializer(
          Class<S> type, Map<String, String> configuration) {
    return withKey(new MessagePart.OfSerializer<T>(type, configuration, true));
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setValueSerializationSchema(
      SerializationSchema<T> values) {
    return withValue(new MessagePart.OfSchema<T>(values));
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setKafkaValueSerializer(
      Class<? extends Serializer<? super T>> type) {
    return withValue(new MessagePart.OfSerializer<T>(type, Map.of(), false));
  }

  public <T extends IN, S extends Serializer<? super T>>
      KafkaRecordSerializationSchemaBuilder<T> setKafkaValueSerializer(
          Class<S> type, Map<String, String> configuration) {
    return withValue(new MessagePart.OfSerializer<T>(type, configuration, false));
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setPartitioner(
      KafkaPartitioner<? super T> partitions) {
    KafkaRecordSerializationSchemaBuilder<T> self = narrowed(partitioner, "partitioner");
    self.partitioner = partitions;
    return self;
  }

  public <T extends IN> KafkaRecordSerializationSchemaBuilder<T> setHeaderProvider(
      HeaderProvider<? super T> provider) {
    KafkaRecordSerializationSchemaBuilder<T> self = narrowed(headers, "header provider");
    self.headers = provider;
    return self;
  }

  public KafkaRecordSerializationSchema<IN> build() {
    if (selector == null) {
      throw new RefusedException(
          "The Kafka record schema has no topic. Call setTopic or setTopicSelector.");
    }
    if (value == null) {
      throw new RefusedException(
          "The Kafka record schema has no value serializer. Call setValueSerializationSchema.");
    }
    return new BuiltRecordSchema<>(topic, selector, key, value, partitioner, headers);
  }

  private <T extends IN> KafkaRecordSerializationSchemaBuilder<T> withKey(MessagePart<T> part) {
    KafkaRecordSerializationSchemaBuilder<T> self = narrowed(key, "key serializer");
    self.key = part;
    return self;
  }

  private <T extends IN> KafkaRecordSerializationSchemaBuilder<T> withValue(MessagePart<T> part) {
    KafkaRecordSerializationSchemaBuilder<T> self = narrowed(value, "value serializer");
    self.value = part;
    return self;
  }

  private <T extends IN> KafkaRecordSerializationSchemaBuilder<T> narrowed(
      @Nullable Object earlier, String what) {
    if (earlier != null) {
      throw new RefusedException(
          "The Kafka record schema has its " + what + " already. Set it only once.");
    }
    return (KafkaRecordSerializationSchemaBuilder<T>) this;
  }
}
