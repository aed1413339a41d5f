package dev.millrace.sql.script;

import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.storage.S3Options;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.util.Durations;
import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.catalog.Settings;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which keys SET takes, and with what values. */
final class OptionRules {
  /** Older names of keys. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "state.checkpoints.dir", JobSettings.STATE_DIRECTORY,
          "state.checkpoints.num-retained", JobSettings.RETAINED_CHECKPOINTS,
          "table.exec.resource.default-parallelism", JobSettings.PARALLELISM);

  private static final List<String> DURATIONS = List.of(Settings.STATE_TTL, Settings.IDLE_TIMEOUT);

  /** The values that are honoured. Where Flink has others, they would change results. */
  private static final Map<String, List<String>> CHOICES =
      Map.ofEntries(
          Map.entry(Settings.NOT_NULL_ENFORCER, List.of("ERROR", "DROP")),
          Map.entry(Settings.TYPE_LENGTH_ENFORCER, List.of("IGNORE", "TRIM_PAD", "ERROR")),
          Map.entry(Settings.UPSERT_MATERIALIZE, List.of("AUTO", "NONE", "FORCE")),
          Map.entry(Settings.CDC_DUPLICATES, List.of("FALSE", "TRUE")),
          Map.entry("execution.runtime-mode", List.of("STREAMING")),
          Map.entry("table.sql-dialect", List.of("DEFAULT")),
          Map.entry("table.exec.legacy-cast-behaviour", List.of("DISABLED")),
          Map.entry("table.exec.sink.nested-constraint-enforcer", List.of("IGNORE")),
          Map.entry("table.exec.emit.early-fire.enabled", List.of("FALSE")),
          Map.entry("table.exec.emit.late-fire.enabled", List.of("FALSE")),
          Map.entry("table.legacy-nested-row-nullability", List.of("FALSE")),
          Map.entry("table.dynamic-table-options.enabled", List.of("TRUE")));

  private static final String RESTORE = "Start from a savepoint with --from, or with restoreFrom.";
  private static final Map<String, String> REFUSED =
      Map.of(
          "execution.savepoint.path",
          RESTORE,
          "execution.state-recovery.path",
          RESTORE,
          "table.exec.emit.allow-lateness",
          "Lengthen the watermark's delay instead.",
          "table.column-expansion-strategy",
          "List the columns instead of *.",
          "table.builtin-catalog-name",
          "Use default_catalog.",
          "table.builtin-database-name",
          "Use CREATE DATABASE and USE.");

  private OptionRules() {}

  static String canonicalKey(String key) {
    return ALIASES.getOrDefault(key.strip(), S3Options.canonical(key.strip()));
  }

  /** Whether the key has an effect. Throws {@link OptionException} if it is not accepted at all. */
  static boolean isHonoured(String key) {
    if (honoured().contains(key)) {
      return true;
    }
    String instead = S3Options.refusal(key).orElse(REFUSED.get(key));
    if (instead != null) {
      throw new OptionException(key, "The option '" + key + "' is not supported. " + instead);
    }
    if (FlinkInternals.tunes(key)) {
      return false;
    }
    String meant = Suggestions.didYouMean(key, honoured());
    if (meant.isEmpty()) {
      meant = Suggestions.didYouMean(key, FlinkInternals.KEYS);
    }
    throw new OptionException(
        key, "There is no option named '" + key + "'." + (meant.isEmpty() ? " Remove it." : meant));
  }

  /**
   * The value of an honoured key in its usual form. Throws {@link OptionException} on a bad one.
   */
  static String checkedValue(String key, String value) {
    List<String> choices = CHOICES.get(key);
    if (choices != null) {
      String choice = value.strip().toUpperCase(Locale.ROOT);
      if (!choices.contains(choice)) {
        throw new OptionException(
            key,
            "The value '%s' of '%s' is not supported. Give %s, or leave the option out."
                .formatted(value, key, String.join(" or ", choices)));
      }
      return choice;
    }
    if (DURATIONS.contains(key) && Durations.parse(value).isEmpty()) {
      throw bad(key, value, Durations.EXAMPLES);
    }
    if (key.equals(Settings.TIME_ZONE) && !value.equals("default")) {
      checkZone(value);
    }
    JobSettings.of(Map.of(key, value));
    return value;
  }

  private static void checkZone(String zone) {
    try {
      ZoneId unused = ZoneId.of(zone);
    } catch (DateTimeException unknown) {
      throw new OptionException(
          Settings.TIME_ZONE,
          bad(Settings.TIME_ZONE, zone, "a zone such as 'UTC', 'Europe/Berlin' or 'GMT+08:00'")
                  .getMessage()
              + Suggestions.didYouMean(zone, ZoneId.getAvailableZoneIds()));
    }
  }

  private static Set<String> honoured() {
    Set<String> keys =
        new HashSet<>(
            List.of(Settings.TIME_ZONE, Settings.JARS, Settings.JOB_PARAMETERS, Settings.JOB_NAME));
    Stream.of(JobSettings.KEYS, S3Options.KEYS, DURATIONS, CHOICES.keySet()).forEach(keys::addAll);
    return keys;
  }

  private static OptionException bad(String key, String value, String wanted) {
    return new OptionException(key, "'" + key + "' is '" + value + "'. Give " + wanted + ".");
  }
}
