package dev.millrace.operator;

import dev.millrace.api.RefusedException;
import dev.millrace.operator.model.JobDefaults;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operator's own settings. The chart checks them against its schema, and passes them as JSON.
 *
 * @param namespaces those to watch; all if empty
 * @param lease null for no leader election
 */
record OperatorSettings(
    JobDefaults defaults,
    Set<String> namespaces,
    long autoscalerWindowSeconds,
    @Nullable Leadership lease) {
  static final String VARIABLE = "MILLRACE_SETTINGS";

  static OperatorSettings from(Map<String, String> environment) {
    try {
      byte[] json = environment.getOrDefault(VARIABLE, "").getBytes(StandardCharsets.UTF_8);
      return Json.read(json, OperatorSettings.class);
    } catch (IOException e) {
      throw new RefusedException(
          VARIABLE
              + " does not hold the operator's settings. Install it with the chart of the same"
              + " version.");
    }
  }
}
