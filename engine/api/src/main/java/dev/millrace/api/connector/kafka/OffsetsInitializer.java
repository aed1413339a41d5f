package dev.millrace.api.connector.kafka;

import dev.millrace.api.RefusedException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** Chooses an offset in each partition, to start at or to stop before. */
// Kafka has deprecated OffsetResetStrategy, but programs written for Flink pass it.
@SuppressWarnings("deprecation")
public interface OffsetsInitializer extends Serializable {
  /** Asks the cluster. A partition for which it has no answer is left out. */
  interface PartitionOffsetsRetriever {
    Map<TopicPartition, Long> committedOffsets(Collection<TopicPartition> partitions);

    Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions);

    Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions);

    Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(Map<TopicPartition, Long> times);
  }

  Map<TopicPartition, Long> getPartitionOffsets(
      Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever);

  /** What holds for the partitions that {@link #getPartitionOffsets} leaves out. */
  OffsetResetStrategy getAutoOffsetResetStrategy();

  static OffsetsInitializer earliest() {
    return new ChosenOffsets.Edge(OffsetResetStrategy.EARLIEST);
  }

  static OffsetsInitializer latest() {
    return new ChosenOffsets.Edge(OffsetResetStrategy.LATEST);
  }

  /** The first record of that time or later, or the end if there is none. */
  static OffsetsInitializer timestamp(long epochMillis) {
    if (epochMillis < 0) {
      throw new RefusedException("Kafka has no timestamps before 1970. Give one from 0 up.");
    }
    return new ChosenOffsets.AtTime(epochMillis);
  }

  /** The consumer group's offsets. The job fails if it lacks one. */
  static OffsetsInitializer committedOffsets() {
    return committedOffsets(OffsetResetStrategy.NONE);
  }

  static OffsetsInitializer committedOffsets(OffsetResetStrategy otherwise) {
    return new ChosenOffsets.Given(Map.of(), otherwise);
  }

  /** Other partitions take the consumer group's offset, or else their earliest. */
  static OffsetsInitializer offsets(Map<TopicPartition, Long> offsets) {
    return offsets(offsets, OffsetResetStrategy.EARLIEST);
  }

  static OffsetsInitializer offsets(
      Map<TopicPartition, Long> offsets, OffsetResetStrategy otherwise) {
    return new ChosenOffsets.Given(Map.copyOf(offsets), otherwise);
  }
}
