package dev.millrace.api.connector.kafka;

import dev.millrace.api.RefusedException;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.common.Configurable;

/** Makes instances of Kafka's serializers and deserializers. */
final class Plugins {
  private Plugins() {}

  static <P> P create(Class<? extends P> type) {
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new RefusedException(
          type.getName() + " cannot be made. Give it a public constructor without arguments.", e);
    }
  }

  static void configure(
      Object plugin,
      Map<String, String> configuration,
      BiConsumer<Map<String, ?>, Boolean> own,
      boolean isKey) {
    if (plugin instanceof Configurable configurable) {
      configurable.configure(configuration);
    } else {
      own.accept(configuration, isKey);
    }
  }
}
