package dev.millrace.api.connector.kafka;

import dev.millrace.api.serialization.SerializationSchema;
import java.io.Serializable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Turns a record into a Kafka record. Each subtask has a copy of its own. */
public interface KafkaRecordSerializationSchema<T> extends Serializable {
  /** Where the sink's writer runs. */
  interface KafkaSinkContext {
    int getParallelInstanceId();

    int getNumberOfParallelInstances();

    /** Asked of the cluster once, and then remembered. */
    int[] getPartitionsForTopic(String topic);
  }

  default void open(SerializationSchema.InitializationContext context, KafkaSinkContext sinkContext)
      throws Exception {}

  /**
   * Returns null to write nothing.
   *
   * @param timestamp the record's event time, if it has one
   */
  @Nullable ProducerRecord<byte[], byte[]> serialize(
      T element, KafkaSinkContext context, @Nullable Long timestamp);

  static <T> KafkaRecordSerializationSchemaBuilder<T> builder() {
    return new KafkaRecordSerializationSchemaBuilder<>();
  }
}
