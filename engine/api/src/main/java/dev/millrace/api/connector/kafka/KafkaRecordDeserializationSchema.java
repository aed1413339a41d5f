package dev.millrace.api.connector.kafka;

import dev.millrace.api.serialization.DeserializationSchema;
import dev.millrace.api.typeinfo.ResultTypeQueryable;
import dev.millrace.api.util.Collector;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;

/** Turns a whole Kafka record, with its key and headers, into any number of records. */
public interface KafkaRecordDeserializationSchema<T> extends Serializable, ResultTypeQueryable<T> {
  default void open(DeserializationSchema.InitializationContext context) throws Exception {}

  void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) throws IOException;

  static <V> KafkaRecordDeserializationSchema<V> valueOnly(DeserializationSchema<V> values) {
    return new ValueOnlySchema<>(values);
  }

  static <V> KafkaRecordDeserializationSchema<V> valueOnly(Class<? extends Deserializer<V>> type) {
    return new KafkaDeserializerSchema<>(type, Map.of());
  }

  static <V, D extends Deserializer<V>> KafkaRecordDeserializationSchema<V> valueOnly(
      Class<D> type, Map<String, String> configuration) {
    return new KafkaDeserializerSchema<>(type, configuration);
  }
}
