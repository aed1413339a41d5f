package dev.millrace.api.connector.kafka;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Chooses the partition of each record. */
@FunctionalInterface
public interface KafkaPartitioner<T> extends Serializable {
  default void open(int parallelInstanceId, int parallelInstances) {}

  int partition(
      T record, byte @Nullable [] key, byte @Nullable [] value, String topic, int[] partitions);
}
