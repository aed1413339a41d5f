package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** A status condition in the usual Kubernetes form. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Condition(
    @JsonPropertyDescription(
            "Ready: this generation is in effect. Reconciling: it is on its way. Stalled: it needs your help.")
        String type,
    @JsonPropertyDescription("True or False.") String status,
    @JsonPropertyDescription("The cause, in one word.") String reason,
    @JsonPropertyDescription("The cause, and what to do about it.") String message,
    @JsonPropertyDescription("The generation of the spec that this condition is about.")
        long observedGeneration,
    @JsonPropertyDescription("When the status last changed.") String lastTransitionTime) {

  public static final String READY = "Ready";
  public static final String RECONCILING = "Reconciling";
  public static final String STALLED = "Stalled";
}
