package dev.millrace.api.connector.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Reads Kafka's settings from properties, into which programs also put numbers and classes. */
final class PropertyTexts {
  private PropertyTexts() {}

  static Map<String, String> of(Properties properties) {
    Map<String, String> texts = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> texts.put(key, properties.getProperty(key)));
    properties.forEach((key, value) -> texts.put(key.toString(), text(value)));
    return texts;
  }

  private static String text(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(PropertyTexts::text).collect(Collectors.joining(","));
    }
    return value instanceof Class<?> type ? type.getName() : value.toString();
  }
}
