package dev.millrace.connectors.kafka.client;

import java.util.regex.Pattern;

/** Kafka's rule for the names of topics. */
public final class TopicNames {
  public static final String RULE =
      "A topic's name has up to 249 letters, digits, dots, dashes and underscores";

  private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

  private TopicNames() {}

  public static boolean isLegal(String name) {
    return LEGAL.matcher(name).matches();
  }
}
