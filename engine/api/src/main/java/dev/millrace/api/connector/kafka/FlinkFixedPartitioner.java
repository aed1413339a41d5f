package dev.millrace.api.connector.kafka;

import org.jspecify.annotations.Nullable;

/** Sends all records of a subtask to one partition. It has Flink's name, so that jobs port. */
public class FlinkFixedPartitioner<T> implements KafkaPartitioner<T> {
  private int subtask;

  @Override
  public void open(int parallelInstanceId, int parallelInstances) {
    subtask = parallelInstanceId;
  }

  @Override
  public int partition(
      T record, byte @Nullable [] key, byte @Nullable [] value, String topic, int[] partitions) {
    return partitions[subtask % partitions.length];
  }
}
