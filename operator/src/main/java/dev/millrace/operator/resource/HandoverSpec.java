package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job moves to new pods. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record HandoverSpec(
    @Default("StartFirst")
        @JsonPropertyDescription(
            "StartFirst prepares the new pods while the old ones run, and falls back to StopFirst when there is no room for both. StopFirst removes the old pods first.")
        @Nullable Strategy strategy,
    @Default("5m")
        @Size(max = 16)
        @Pattern("^[1-9][0-9]{0,5} ?(s|m|min|h)$")
        @JsonPropertyDescription(
            "How long each step of a handover may take, and a deletion as a whole, such as 90s, 5m or 1h.")
        @Nullable String timeout,
    @Size(max = 256)
        @JsonPropertyDescription(
            "The ids of removed or incompatible state that you agree to lose. A refused edit names them.")
        @Nullable List<String> discardState) {

  public static final HandoverSpec DEFAULT = new HandoverSpec(null, null, null);

  public enum Strategy {
    @JsonProperty("StartFirst")
    START_FIRST,
    @JsonProperty("StopFirst")
    STOP_FIRST
  }

  public Duration timeoutOrDefault() {
    if (timeout == null) {
      return Duration.ofMinutes(5);
    }
    long amount = Long.parseLong(timeout.replaceAll("\\D", ""));
    if (timeout.endsWith("s")) {
      return Duration.ofSeconds(amount);
    }
    return timeout.endsWith("h") ? Duration.ofHours(amount) : Duration.ofMinutes(amount);
  }
}
