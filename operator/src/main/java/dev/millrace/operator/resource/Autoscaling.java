package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;

/** The bounds within which the operator sets a job's parallelism. */
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(value = "self.min <= self.max", message = "min must not exceed max")
public record Autoscaling(
    @Default("1") @Min(1) @Max(32768) @JsonPropertyDescription("The lowest parallelism.") int min,
    @Required @Min(1) @Max(32768) @JsonPropertyDescription("The highest parallelism.") int max,
    @Default("0.7")
        @ValidationRule(
            value = "(self >= 0.1 && self <= 1.0) || (self >= 10.0 && self <= 100.0)",
            message = "must be a share from 0.1 to 1, or a percentage from 10 to 100")
        @JsonPropertyDescription(
            "How busy the subtasks should be: a share such as 0.7, or a percentage such as 70.")
        double targetUtilization) {

  /** The target as a share of the time, however it was written. */
  public double targetShare() {
    return targetUtilization > 1 ? targetUtilization / 100 : targetUtilization;
  }
}
