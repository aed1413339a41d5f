package dev.millrace.connectors.kafka.client;

import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.util.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the settings that a user gives to Kafka's clients, without ever quoting a value. */
final class ClientProperties {
  private static final Logger LOG = LoggerFactory.getLogger(ClientProperties.class);
  private static final String SERVERS = "bootstrap.servers";
  private static final String JAAS = "sasl.jaas.config";

  /** Where Flink's SQL connector has moved Kafka's classes, so scripts name them there. */
  private static final String SHADED = "org.apache.flink.kafka.shaded.";

  private static final Pattern ADDRESS = Pattern.compile("(?:\\w+://)?[\\w.:%\\[\\]-]+:(\\d{1,5})");

  /** Messages are bytes to Kafka's clients, and transactions are the sink's own affair. */
  private static final Set<String> IGNORED =
      Set.of(
          "key.serializer",
          "value.serializer",
          "key.deserializer",
          "value.deserializer",
          "transactional.id");

  private ClientProperties() {}

  static Map<String, String> checked(Options given) {
    String servers = given.required(SERVERS, "the brokers' addresses, such as 'kafka:9092'");
    List<String> addresses = Pattern.compile("[,;\\s]+").splitAsStream(servers.strip()).toList();
    if (!addresses.stream().allMatch(ClientProperties::isAddress)) {
      throw given.invalid(SERVERS, "must list hosts with ports, such as 'one:9092,two:9092'");
    }
    Map<String, ConfigDef.ConfigKey> known = new HashMap<>(ProducerConfig.configDef().configKeys());
    known.putAll(ConsumerConfig.configDef().configKeys());
    Map<String, String> properties = new HashMap<>();
    given.all().forEach((name, value) -> properties.put(name, value.replace(SHADED, "")));
    properties.put(SERVERS, String.join(",", addresses));
    properties.keySet().removeAll(IGNORED);
    // Kafka takes these only in lower case, and Flink's users write either.
    for (String name : List.of("auto.offset.reset", "isolation.level")) {
      properties.computeIfPresent(name, (key, value) -> value.toLowerCase(Locale.ROOT));
    }
    properties.forEach(
        (name, value) -> {
          ConfigDef.ConfigKey definition = known.get(name);
          if (definition != null) {
            check(definition, value, given);
          } else if (!Suggestions.didYouMean(name, known.keySet()).isEmpty()) {
            // Only a warning, since plug-ins have settings of their own.
            LOG.warn(
                "Kafka has no setting '{}'.{}", name, Suggestions.didYouMean(name, known.keySet()));
          }
        });
    if (properties.containsKey(JAAS)) {
      checkLogin(properties.get(JAAS), given);
    }
    return properties;
  }

  private static boolean isAddress(String text) {
    Matcher address = ADDRESS.matcher(text);
    return address.matches() && Integer.parseInt(address.group(1)) < 1 << 16;
  }

  private static void check(ConfigDef.ConfigKey definition, String value, Options given) {
    try {
      Object parsed = ConfigDef.parseType(definition.name, value, definition.type);
      if (definition.validator != null) {
        definition.validator.ensureValid(definition.name, parsed);
      }
    } catch (ConfigException e) {
      throw given.invalid(
          definition.name,
          definition.type == ConfigDef.Type.CLASS
              ? "names a class that is not in the job's jars"
              : "must be of Kafka's type %s%s"
                  .formatted(
                      definition.type.name().toLowerCase(Locale.ROOT),
                      definition.validator == null ? "" : ", within " + definition.validator));
    }
  }

  /** Kafka's own complaint would quote the word that it stumbled on, which may be the password. */
  private static void checkLogin(String login, Options given) {
    try {
      JaasContext.loadClientContext(Map.of(JAAS, new Password(login)));
    } catch (IllegalArgumentException | KafkaException e) {
      throw given.invalid(
          JAAS,
          "is not one login entry that Kafka allows. Write it with its quotes and semicolon, as in"
              + " org.apache.kafka.common.security.plain.PlainLoginModule required"
              + " username=\"NAME\" password=\"PASSWORD\";");
    }
  }
}
