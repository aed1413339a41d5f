package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What the autoscaler must still know after the operator restarts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record AutoscalerStatus(
    @JsonPropertyDescription("When it last changed the parallelism.") @Nullable String lastRescale,
    @JsonPropertyDescription("Its last decision, with the figures.") @Nullable String message) {}
