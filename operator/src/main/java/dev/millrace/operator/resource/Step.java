package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The steps of a handover, in order, and the one that ends a job. */
public enum Step {
  @JsonProperty("Prepare")
  PREPARE,
  @JsonProperty("Savepoint")
  SAVEPOINT,
  @JsonProperty("Restore")
  RESTORE,
  @JsonProperty("Confirm")
  CONFIRM,
  @JsonProperty("Done")
  DONE,
  @JsonProperty("Delete")
  DELETE
}
