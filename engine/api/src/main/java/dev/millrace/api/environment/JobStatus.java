package dev.millrace.api.environment;

/** How far a job that was started with {@code executeAsync} has come. */
public enum JobStatus {
  RUNNING,
  FINISHED,
  FAILED,
  CANCELED;

  public boolean isTerminalState() {
    return this != RUNNING;
  }

  public boolean isGloballyTerminalState() {
    return isTerminalState();
  }
}
