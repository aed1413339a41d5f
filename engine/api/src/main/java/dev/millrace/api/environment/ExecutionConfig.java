package dev.millrace.api.environment;

import dev.millrace.api.configuration.Configuration;
import java.util.Map;

/** Settings that functions can see. */
public final class ExecutionConfig {
  private Map<String, String> parameters = Map.of();

  ExecutionConfig() {}

  public void setGlobalJobParameters(Configuration values) {
    parameters = values.toMap();
  }

  /** Accepted for Flink's sake. Objects that cannot change are never copied, and others always. */
  public ExecutionConfig enableObjectReuse() {
    return this;
  }

  Map<String, String> parameters() {
    return parameters;
  }
}
