package dev.millrace.api.configuration;

/** Only streaming is supported; a job that asks for another mode is refused. */
public enum RuntimeExecutionMode {
  STREAMING,
  BATCH,
  AUTOMATIC
}
