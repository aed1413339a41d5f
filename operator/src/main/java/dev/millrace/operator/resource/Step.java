package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The steps of a handover, in order, and the one that ends a job. */
public enum Step {
  @JsonProperty("Prepare")
  PREPARE,
  @JsonProperty("Savepoint")
  SAVEPOINT,
  @JsonProperty("Publish")
  PUBLISH,
  @JsonProperty("RestoreFrom")
  REWIND,
  @JsonProperty("Restore")
  RESTORE,
  @JsonProperty("Rollback")
  ROLLBACK,
  @JsonProperty("Confirm")
  CONFIRM,
  @JsonProperty("Done")
  DONE,
  @JsonProperty("Delete")
  DELETE
}
