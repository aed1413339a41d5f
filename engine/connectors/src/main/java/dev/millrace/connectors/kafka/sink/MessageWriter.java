package dev.millrace.connectors.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.kafka.client.Cluster;
import dev.millrace.connectors.kafka.client.TopicNames;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lays Kafka records out as bytes, in which form they wait in a checkpoint. A record is a series of
 * tagged parts, in the order of the calls; {@link MessageReader} reads them back. Whatever Kafka is
 * sure to refuse is refused here, since it could never leave the checkpoint.
 */
public final class MessageWriter {
  static final byte END = 0;
  static final byte TOPIC = 1;
  static final byte PARTITION = 2;
  static final byte TIMESTAMP = 3;
  static final byte KEY = 4;
  static final byte VALUE = 5;
  static final byte HEADER = 6;
  static final byte HEADER_VALUE = 7;

  /** The most that Kafka's framing adds to one record in a batch of its own. */
  static final int FRAMING_BYTES = 100;

  private static final int DEFAULT_REQUEST_BYTES = 1 << 20;

  private final Cluster cluster;
  private final Topics topics;
  private final int subtask;
  private final int maxBytes;
  private final Map<String, Outliers> outliersByTopic = new HashMap<>();
  private Outliers outliers = new Outliers();
  private ByteWriter out = new ByteWriter();
  private String topic = "";
  private boolean topicWritten;
  private int start;
  private int partStart;
  private int keyStart;
  private int keyLength;
  private long count;

  MessageWriter(Cluster cluster, Topics topics, int subtask) {
    this.cluster = cluster;
    this.topics = topics;
    this.subtask = subtask;
    this.maxBytes = cluster.property("max.request.size", DEFAULT_REQUEST_BYTES) - FRAMING_BYTES;
  }

  /** What follows can be read without what came before. */
  void pointAt(ByteWriter target) {
    out = target;
    topicWritten = false;
  }

  /** The partitions of a topic, which is looked up once. */
  public int[] partitionsOf(String name) {
    return topics.partitions(name);
  }

  public void begin(String name) {
    count++;
    keyLength = -1;
    if (!name.equals(topic) || name.isEmpty()) {
      if (!TopicNames.isLegal(name)) {
        throw refuse(
            "its topic is %s. %s"
                .formatted(MalformedRecordException.excerpt(name), TopicNames.RULE));
      }
      topics.announce(name);
      topic = name;
      outliers = outliersByTopic.computeIfAbsent(name, unused -> new Outliers());
      topicWritten = false;
    }
    if (!topicWritten) {
      topicWritten = true;
      part(TOPIC, name.getBytes(UTF_8));
    }
    start = out.size();
  }

  public void partition(int partition) {
    int partitions = topics.count(topic, partition);
    if (partition < 0 || partition >= partitions) {
      throw refuse(
          "it is for partition %d of topic %s, which has %d. Choose one that exists"
              .formatted(partition, topic, partitions));
    }
    out.writeByte(PARTITION);
    out.writeVarLong(partition);
  }

  public void timestamp(long epochMillis) {
    if (epochMillis < 0) {
      throw refuse("its timestamp is before 1970, which Kafka does not allow. Write NULL instead");
    }
    outliers.addTimestamp(count, epochMillis);
    out.writeByte(TIMESTAMP);
    out.writeLong(epochMillis);
  }

  /** Gives the place to append the key to, until {@link #endKey}. */
  public ByteWriter beginKey() {
    return beginPart(KEY);
  }

  public void endKey() {
    keyStart = partStart;
    keyLength = endPart();
  }

  /** Gives the place to append the value to, until {@link #endValue}. */
  public ByteWriter beginValue() {
    return beginPart(VALUE);
  }

  public void endValue() {
    endPart();
  }

  public void header(byte[] name, byte @Nullable [] value) {
    part(HEADER, name);
    if (value != null) {
      part(HEADER_VALUE, value);
    }
  }

  public void end() {
    int size = out.size() - start;
    if (size > maxBytes) {
      throw refuse(
          "it has %d bytes, and the limit is %d. Raise %s and the topic's max.message.bytes, or leave such records out"
              .formatted(size, maxBytes, cluster.key("max.request.size")));
    }
    outliers.add(count, size, keyLength >= 0);
    out.writeByte(END);
  }

  /** Throws if a topic would refuse one of the records since the last call. */
  void requireAcceptable() {
    outliersByTopic.forEach(
        (name, written) -> {
          Outliers.Refusal refusal = topics.judge(name, written);
          if (refusal != null) {
            throw refuse(refusal.record(), null, refusal.problem());
          }
        });
    outliersByTopic.clear();
    topic = "";
  }

  String topic() {
    return topic;
  }

  /** The key of the current record; null if it has none. */
  @Nullable Bytes key() {
    return keyLength < 0
        ? null
        : Bytes.of(Arrays.copyOfRange(out.array(), keyStart, keyStart + keyLength));
  }

  private MillraceException refuse(String problem) {
    return refuse(count, key(), problem);
  }

  private MillraceException refuse(long record, @Nullable Bytes key, String problem) {
    return new MillraceException(
        "%s cannot write record %d of subtask %d since the job's last start%s: %s."
            .formatted(
                cluster.user(),
                record,
                subtask + 1,
                key == null
                    ? ""
                    : ", with the key " + MalformedRecordException.excerpt(key.toString()),
                problem));
  }

  private void part(byte tag, byte[] content) {
    beginPart(tag).write(content);
    endPart();
  }

  private ByteWriter beginPart(byte tag) {
    out.writeByte(tag);
    out.reserve(Integer.BYTES);
    partStart = out.size() + Integer.BYTES;
    out.setSize(partStart);
    return out;
  }

  private int endPart() {
    int length = out.size() - partStart;
    Words.setInt(out.array(), partStart - Integer.BYTES, length);
    return length;
  }
}
