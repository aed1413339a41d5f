package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A part of a pod. Its spec has no schema, since a pod's would make the CRD too large for {@code
 * kubectl apply} and tie it to one version of Kubernetes.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record PodTemplate(
    @JsonPropertyDescription("Labels and annotations for each pod.") @Nullable Marks metadata,
    @JsonPropertyDescription(
            "Any fields of a pod's spec. A mistake here makes the edit Stalled, and the running pods stay.")
        @Nullable ObjectNode spec) {

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Marks(
      @JsonPropertyDescription("Further labels. Those under millrace.dev/ are the operator's.")
          @Nullable Map<String, String> labels,
      @JsonPropertyDescription("Further annotations.") @Nullable Map<String, String> annotations) {}
}
