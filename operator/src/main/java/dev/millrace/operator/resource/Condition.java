package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /**
   * All three conditions, with one reason and message. Those that did not change keep their time.
   */
  public static List<Condition> exactlyOne(
      String holds,
      String reason,
      String message,
      long generation,
      @Nullable List<Condition> before,
      String now) {
    return Stream.of(READY, RECONCILING, STALLED)
        .map(
            type -> {
              String status = type.equals(holds) ? "True" : "False";
              String changed =
                  Stream.ofNullable(before)
                      .flatMap(List::stream)
                      .filter(last -> last.type.equals(type) && last.status.equals(status))
                      .map(Condition::lastTransitionTime)
                      .findAny()
                      .orElse(now);
              return new Condition(type, status, reason, message, generation, changed);
            })
        .toList();
  }
}
