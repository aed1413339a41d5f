package dev.millrace.api.connector.kafka;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** The offset initializers that come with Millrace. */
@SuppressWarnings("deprecation")
final class ChosenOffsets {
  private ChosenOffsets() {}

  record Edge(OffsetResetStrategy edge) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      return edge == OffsetResetStrategy.EARLIEST
          ? retriever.beginningOffsets(partitions)
          : retriever.endOffsets(partitions);
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return edge;
    }
  }

  record AtTime(long epochMillis) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      // The ends come first, so that a record which arrives in between is not passed over.
      Map<TopicPartition, Long> offsets = new HashMap<>(retriever.endOffsets(partitions));
      Map<TopicPartition, Long> times = new HashMap<>();
      partitions.forEach(partition -> times.put(partition, epochMillis));
      retriever
          .offsetsForTimes(times)
          .forEach((partition, found) -> offsets.put(partition, found.offset()));
      return offsets;
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.LATEST;
    }
  }

  record Given(Map<TopicPartition, Long> offsets, OffsetResetStrategy otherwise)
      implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      Map<TopicPartition, Long> found = new HashMap<>(offsets);
      found.putAll(
          retriever.committedOffsets(
              partitions.stream().filter(partition -> !offsets.containsKey(partition)).toList()));
      return found;
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return otherwise;
    }
  }
}
