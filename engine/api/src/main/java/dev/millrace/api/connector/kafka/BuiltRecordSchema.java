package dev.millrace.api.connector.kafka;

import dev.millrace.api.serialization.SerializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** What a {@link KafkaRecordSerializationSchemaBuilder} makes. */
record BuiltRecordSchema<T>(
    @Nullable String fixedTopic,
    TopicSelector<? super T> topics,
    @Nullable MessagePart<? super T> keys,
    MessagePart<? super T> values,
    @Nullable KafkaPartitioner<? super T> partitioner,
    @Nullable HeaderProvider<? super T> headers)
    implements KafkaRecordSerializationSchema<T> {

  @Override
  public void open(SerializationSchema.InitializationContext context, KafkaSinkContext sink)
      throws Exception {
    values.open(context);
    if (keys != null) {
      keys.open(context);
    }
    if (partitioner != null) {
      partitioner.open(sink.getParallelInstanceId(), sink.getNumberOfParallelInstances());
    }
  }

  @Override
  public ProducerRecord<byte[], byte[]> serialize(
      T element, KafkaSinkContext sink, @Nullable Long timestamp) {
    String topic = topics.apply(element);
    byte[] key = keys == null ? null : keys.serialize(topic, element);
    byte[] value = values.serialize(topic, element);
    return new ProducerRecord<>(
        topic,
        partitioner == null
            ? null
            : partitioner.partition(element, key, value, topic, sink.getPartitionsForTopic(topic)),
        timestamp == null || timestamp < 0 ? null : timestamp,
        key,
        value,
        headers == null ? null : headers.getHeaders(element));
  }
}
