package dev.millrace.api.configuration;

/** State is exactly once under either. */
public enum CheckpointingMode {
  EXACTLY_ONCE,
  AT_LEAST_ONCE
}
