package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What the autoscaler must still know after the operator restarts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record AutoscalerStatus(
    @JsonPropertyDescription("Its last change of the parallelism.") @Nullable Rescale lastRescale,
    @JsonPropertyDescription("A parallelism above which growing has not helped.")
        @Nullable Ceiling ceiling,
    @JsonPropertyDescription(
            "How often it had to grow again soon after shrinking. Each time, it waits longer.")
        int reversals,
    @JsonPropertyDescription("Why an overloaded job does not grow.") @Nullable Limit limit,
    @JsonPropertyDescription("Its last decision, with the figures.") @Nullable String message) {

  public static final AutoscalerStatus NONE = new AutoscalerStatus(null, null, 0, null, null);

  public enum Limit {
    Maximum,
    HotKey,
    Partitions,
    FixedParallelism,
    NoGain,
    NoRoom
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Rescale(
      @JsonPropertyDescription("When it was decided.") String time,
      @JsonPropertyDescription("The generation of the spec that it made.") long generation,
      @JsonPropertyDescription("The parallelism before.") int from,
      @JsonPropertyDescription("The parallelism after.") int to,
      @JsonPropertyDescription("Records a second that the job could take before; 0 if unknown.")
          long capacity,
      @JsonPropertyDescription("Records a second that it should be able to take afterwards.")
          long expectedCapacity) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Ceiling(
      @JsonPropertyDescription("The highest parallelism for now.") int parallelism,
      @JsonPropertyDescription("When growing may be tried again.") String until,
      @JsonPropertyDescription("The generation of the spec that it holds for. An edit lifts it.")
          long generation) {}
}
