package dev.millrace.connectors.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.connector.kafka.OffsetsInitializer;
import dev.millrace.api.plan.ReadKafka;
import dev.millrace.connectors.kafka.client.Cluster;
import dev.millrace.connectors.kafka.client.Outage;
import dev.millrace.connectors.option.Options;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What takes several brokers to bring about, played by Kafka's mock of a consumer. */
class FetcherTest {
  @Test
  void readsTheRecordsThatReplaceThoseANewLeaderLacked() throws InterruptedException {
    TopicPartition partition = new TopicPartition("in", 0);
    Cluster cluster =
        new Cluster(
            "The source",
            new Options(Map.of("bootstrap.servers", "127.0.0.1:1")),
            getClass().getClassLoader());
    Reading reading =
        new Reading(
            cluster,
            ReadKafka.Subscription.of(List.of("in")),
            OffsetsInitializer.earliest(),
            null,
            null,
            false,
            false,
            "'option'");
    PartitionQueue queue =
        new PartitionQueue(new PartitionSplit(partition, 5, PartitionSplit.NEVER));
    Lookups lookups = new Lookups(cluster);
    lookups.close();
    Fetcher fetcher =
        new Fetcher(
            reading, Map.of(partition, queue), lookups, new Outage(cluster, true), () -> {});
    MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("none");
    consumer.setPollException(
        new LogTruncationException(
            Map.of(partition, 5L), Map.of(partition, new OffsetAndMetadata(3))));
    consumer.scheduleNopPollTask();
    consumer.schedulePollTask(
        () -> {
          for (long offset = 0; offset < 6; offset++) {
            consumer.addRecord(new ConsumerRecord<>("in", 0, offset, new byte[0], new byte[0]));
          }
          fetcher.close();
        });

    fetcher.run(consumer);

    assertThat(queue.take(10)).extracting(ConsumerRecord::offset).containsExactly(3L, 4L, 5L);
    assertThat(queue.position().next()).isEqualTo(6);
  }
}
