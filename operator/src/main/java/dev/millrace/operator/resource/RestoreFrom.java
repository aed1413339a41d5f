package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/** Where a job's state starts over. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
    value = "[has(self.savepoint), has(self.uri), has(self.empty)].exists_one(given, given)",
    message = "give exactly one of savepoint, uri and empty")
public record RestoreFrom(
    @Size(max = 253)
        @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$")
        @JsonPropertyDescription("The name of a Savepoint in the job's namespace.")
        @Nullable String savepoint,
    @Size(max = 2048)
        @Pattern("^(file:/|s3://)[^@\\s]+$")
        @JsonPropertyDescription(
            "A savepoint or checkpoint as the workers see it, such as status.lastSavepoint.uri.")
        @Nullable String uri,
    @ValidationRule(
            value = "self",
            message = "must be true; to keep the state, leave restoreFrom out")
        @JsonPropertyDescription("Starts afresh, with no state.")
        @Nullable Boolean empty,
    @JsonPropertyDescription("Any number or text. Change it to restore from the same place again.")
        @Nullable IntOrString nonce) {}
