package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has come of a request for a savepoint. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record SavepointStatus(
    @JsonPropertyDescription("The generation of the spec that this status is about.")
        long observedGeneration,
    @JsonPropertyDescription("Where the savepoint is, as the job's workers see it.")
        @Nullable String uri,
    @JsonPropertyDescription("The PersistentVolumeClaim that holds it, unless it is in a bucket.")
        @Nullable String claimName,
    @JsonPropertyDescription("When the state was saved.") @Nullable String time,
    @JsonPropertyDescription("Ready, Reconciling and Stalled. Exactly one of them is true.")
        @Nullable List<Condition> conditions) {

  public static final SavepointStatus UNSEEN = new SavepointStatus(-1, null, null, null, null);
}
