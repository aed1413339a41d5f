package dev.millrace.runtime.logging;

import dev.millrace.api.RefusedException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Which loggers say how much, from a setting such as {@code info,org.apache.kafka=debug}. */
final class LogLevels {
  /** A library says more only when it is named: its detail is noise, and can quote credentials. */
  private static final Map<String, Level> LIBRARIES =
      Map.ofEntries(
          Map.entry("org.apache", Level.WARN),
          Map.entry("org.apache.calcite", Level.ERROR),
          Map.entry("org.mariadb", Level.ERROR),
          Map.entry("org.postgresql", Level.WARN),
          Map.entry("io.fabric8", Level.WARN),
          Map.entry("io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils", Level.ERROR),
          Map.entry("io.fabric8.kubernetes.client.jdkhttp", Level.ERROR),
          Map.entry("io.javaoperatorsdk", Level.WARN),
          Map.entry("io.javaoperatorsdk.operator.LeaderElectionManager", Level.INFO),
          Map.entry("io.micrometer", Level.WARN),
          Map.entry("io.netty", Level.WARN),
          Map.entry("software.amazon", Level.WARN));

  /** It logs each failed attempt as an error. The connector reports what lasts, once. */
  private static final String SILENT = "org.apache.kafka.";

  private final Map<String, Level> named = new HashMap<>();
  private Level general = Level.INFO;

  LogLevels(String setting) {
    for (String part : setting.split(",", -1)) {
      int equals = part.indexOf('=');
      if (equals >= 0) {
        named.put(part.substring(0, equals).strip(), parse(part.substring(equals + 1)));
      } else if (!part.isBlank()) {
        general = parse(part);
      }
    }
  }

  /** The lowest level that this logger writes; null if it writes nothing. */
  @Nullable Level of(String logger) {
    if (logger.startsWith(SILENT)
        && named.keySet().stream().noneMatch(name -> (logger + ".").startsWith(name + "."))) {
      return null;
    }
    Level library = longestPrefix(LIBRARIES, logger, general);
    return longestPrefix(named, logger, library.toInt() > general.toInt() ? library : general);
  }

  private static Level longestPrefix(Map<String, Level> levels, String logger, Level otherwise) {
    for (int end = logger.length(); end > 0; end = logger.lastIndexOf('.', end - 1)) {
      Level level = levels.get(logger.substring(0, end));
      if (level != null) {
        return level;
      }
    }
    return otherwise;
  }

  private static Level parse(String word) {
    try {
      return Level.valueOf(word.strip().toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      throw new RefusedException(
          "%s has the level '%s'. Give error, warn, info, debug or trace."
              .formatted(Logs.LEVEL_VARIABLE, word.strip()));
    }
  }
}
