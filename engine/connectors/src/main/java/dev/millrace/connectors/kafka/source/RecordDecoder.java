package dev.millrace.connectors.kafka.source;

import dev.millrace.runtime.dataflow.Batch;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns Kafka's records into a batch, on one subtask's thread. */
@FunctionalInterface
public interface RecordDecoder {
  /** The records are of one partition. The batch may be empty. */
  Batch decode(List<ConsumerRecord<byte[], byte[]>> records);

  /** Where a record is, for messages. */
  static String origin(ConsumerRecord<?, ?> record) {
    return "topic %s, partition %d, offset %d"
        .formatted(record.topic(), record.partition(), record.offset());
  }
}
