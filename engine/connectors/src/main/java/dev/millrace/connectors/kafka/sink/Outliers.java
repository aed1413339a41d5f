package dev.millrace.connectors.kafka.sink;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The records for one topic that its rules would refuse first. Keeping them lets records be written
 * while the rules are still being asked for.
 */
final class Outliers {
  /** A record by its number, and what is wrong with it. */
  record Refusal(long record, String problem) {}

  private static final long NONE = 0;

  private int mostBytes;
  private long largest = NONE;
  private long highestTimestamp;
  private long latest = NONE;
  private long keyless = NONE;

  void add(long record, int bytes, boolean hasKey) {
    if (bytes > mostBytes) {
      mostBytes = bytes;
      largest = record;
    }
    if (!hasKey && keyless == NONE) {
      keyless = record;
    }
  }

  void addTimestamp(long record, long epochMillis) {
    if (epochMillis > highestTimestamp) {
      highestTimestamp = epochMillis;
      latest = record;
    }
  }

  @Nullable Refusal judge(String topic, TopicRules rules) {
    long maxBytes = rules.maxBytes() - MessageWriter.FRAMING_BYTES;
    if (largest != NONE && mostBytes > maxBytes) {
      return new Refusal(
          largest,
          "it has %d bytes, and the topic %s takes %d. Raise its max.message.bytes, or leave such records out"
              .formatted(mostBytes, topic, maxBytes));
    }
    if (keyless != NONE && rules.needsKeys()) {
      return new Refusal(
          keyless,
          "it has no key, which the compacted topic %s needs. Give each record one"
              .formatted(topic));
    }
    if (latest != NONE && highestTimestamp - System.currentTimeMillis() > rules.aheadMillis()) {
      return new Refusal(
          latest,
          ("its timestamp %s is too far in the future for the topic %s. Correct it, or raise the"
                  + " topic's message.timestamp.after.max.ms")
              .formatted(Instant.ofEpochMilli(highestTimestamp), topic));
    }
    return null;
  }
}
