package dev.millrace.sql.catalog;

import dev.millrace.runtime.util.Durations;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SET options in force at one statement. Their values have been checked. */
public record Settings(Map<String, String> values) {
  public static final String TIME_ZONE = "table.local-time-zone";
  public static final String STATE_TTL = "table.exec.state.ttl";
  public static final String IDLE_TIMEOUT = "table.exec.source.idle-timeout";

  /** ERROR (the default) or DROP. Like the other choices, its value is held in upper case. */
  public static final String NOT_NULL_ENFORCER = "table.exec.sink.not-null-enforcer";

  /** IGNORE (the default), TRIM_PAD or ERROR. */
  public static final String TYPE_LENGTH_ENFORCER = "table.exec.sink.type-length-enforcer";

  /** AUTO (the default), NONE or FORCE. */
  public static final String UPSERT_MATERIALIZE = "table.exec.sink.upsert-materialize";

  /** TRUE or FALSE (the default): whether a change feed may repeat its events. */
  public static final String CDC_DUPLICATES = "table.exec.source.cdc-events-duplicate";

  /** Where CREATE FUNCTION looks for classes, separated by semicolons. */
  public static final String JARS = "pipeline.jars";

  public static final String JOB_PARAMETERS = "pipeline.global-job-parameters";
  public static final String JOB_NAME = "pipeline.name";

  public Settings {
    values = Map.copyOf(values);
  }

  public @Nullable String get(String key) {
    return values.get(key);
  }

  public String get(String key, String otherwise) {
    return values.getOrDefault(key, otherwise);
  }

  /** The session's time zone; the machine's unless one is set. */
  public ZoneId zone() {
    String zone = get(TIME_ZONE, "default");
    return zone.equals("default") ? ZoneId.systemDefault() : ZoneId.of(zone);
  }

  /** How long idle state is kept; 0 keeps it for ever. */
  public long stateTtlMillis() {
    return millis(STATE_TTL);
  }

  /** After how long a silent source stops holding the watermark back; 0 for never. */
  public long idleTimeoutMillis() {
    return millis(IDLE_TIMEOUT);
  }

  private long millis(String key) {
    return Durations.parse(get(key, "0")).map(Duration::toMillis).orElse(0L);
  }

  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
