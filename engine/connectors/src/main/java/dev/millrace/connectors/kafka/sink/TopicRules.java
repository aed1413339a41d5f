package dev.millrace.connectors.kafka.sink;

import dev.millrace.connectors.kafka.client.Cluster;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.slf4j.LoggerFactory;

/**
 * The settings by which a topic refuses records.
 *
 * @param maxBytes of a batch of records
 * @param aheadMillis how far a timestamp may lie in the future
 */
record TopicRules(long maxBytes, boolean needsKeys, long aheadMillis) {
  static final TopicRules UNKNOWN = new TopicRules(Long.MAX_VALUE, false, Long.MAX_VALUE);

  /** Writing needs no right to see them, so they may stay unknown. */
  static TopicRules ask(Cluster cluster, String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Admin admin = cluster.admin();
    try {
      Config config =
          Cluster.await(admin.describeConfigs(List.of(resource)).all()).values().iterator().next();
      // The limit is on compressed bytes, which are not known beforehand.
      String compression = cluster.property("compression.type");
      boolean compresses = compression != null && !compression.strip().equals("none");
      return new TopicRules(
          compresses ? Long.MAX_VALUE : limit(config, "max.message.bytes"),
          text(config, "cleanup.policy").contains("compact"),
          text(config, "message.timestamp.type").equals("CreateTime")
              ? limit(config, "message.timestamp.after.max.ms")
              : Long.MAX_VALUE);
    } catch (ApiException e) {
      LoggerFactory.getLogger(TopicRules.class).debug("The settings of {} are unknown", topic, e);
      return UNKNOWN;
    } finally {
      Cluster.closeQuietly(() -> admin.close(Duration.ZERO));
    }
  }

  private static long limit(Config config, String name) {
    String text = text(config, name);
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : Long.MAX_VALUE;
  }

  private static String text(Config config, String name) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? "" : entry.value();
  }
}
