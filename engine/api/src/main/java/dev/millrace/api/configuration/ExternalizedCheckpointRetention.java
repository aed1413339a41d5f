package dev.millrace.api.configuration;

/** Accepted for Flink's sake. Checkpoints are always kept. */
public enum ExternalizedCheckpointRetention {
  DELETE_ON_CANCELLATION,
  RETAIN_ON_CANCELLATION,
  NO_EXTERNALIZED_CHECKPOINTS
}
