package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a job is doing. */
public enum Phase {
  @JsonProperty("Pending")
  PENDING,
  @JsonProperty("Running")
  RUNNING,
  @JsonProperty("Rescaling")
  RESCALING,
  @JsonProperty("Upgrading")
  UPGRADING,
  @JsonProperty("Recovering")
  RECOVERING,
  @JsonProperty("Suspended")
  SUSPENDED,
  @JsonProperty("Finished")
  FINISHED,
  @JsonProperty("Failed")
  FAILED
}
