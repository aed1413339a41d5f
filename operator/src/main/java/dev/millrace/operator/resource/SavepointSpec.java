package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;

/** Whose state to save. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record SavepointSpec(
    @Required
        @Size(max = 253)
        @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$")
        @ValidationRule(
            value = "self == oldSelf",
            message = "cannot change; create another Savepoint")
        @JsonPropertyDescription("The name of a StreamingJob in the same namespace.")
        String job) {}
