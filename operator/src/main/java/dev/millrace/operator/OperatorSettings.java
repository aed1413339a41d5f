package dev.millrace.operator;

import dev.millrace.operator.model.JobDefaults;
import dev.millrace.operator.model.JobPolicy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The operator's own settings, which the chart passes as environment variables.
 *
 * @param namespaces those to watch; all if empty
 */
record OperatorSettings(JobDefaults defaults, Set<String> namespaces, Duration handoverTimeout) {
  static OperatorSettings from(Map<String, String> environment) {
    String image = environment.getOrDefault("MILLRACE_DEFAULT_IMAGE", "");
    if (image.isBlank()) {
      throw new IllegalArgumentException("Set MILLRACE_DEFAULT_IMAGE to the workers' image.");
    }
    String seconds = environment.getOrDefault("MILLRACE_HANDOVER_TIMEOUT_SECONDS", "300");
    if (!seconds.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException(
          "MILLRACE_HANDOVER_TIMEOUT_SECONDS is '"
              + seconds
              + "'. Give a whole number from 1 to 999999.");
    }
    String storageClass = environment.getOrDefault("MILLRACE_CLAIM_STORAGE_CLASS", "");
    return new OperatorSettings(
        new JobDefaults(
            image,
            environment.getOrDefault("MILLRACE_CLAIM_SIZE", "10Gi"),
            storageClass.isBlank() ? null : storageClass,
            environment.getOrDefault("MILLRACE_CLAIM_ACCESS_MODE", "ReadWriteOnce"),
            null,
            null,
            Map.of(),
            null,
            List.of(),
            JobPolicy.DEFAULT),
        Arrays.stream(environment.getOrDefault("MILLRACE_NAMESPACES", "").split(","))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toUnmodifiableSet()),
        Duration.ofSeconds(Long.parseLong(seconds)));
  }
}
