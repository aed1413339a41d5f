package dev.millrace.api.environment;

import java.util.concurrent.TimeUnit;

/** What is known of a job that has finished. */
public final class JobExecutionResult {
  private final long millis;

  JobExecutionResult(long millis) {
    this.millis = millis;
  }

  public long getNetRuntime() {
    return millis;
  }

  public long getNetRuntime(TimeUnit unit) {
    return unit.convert(millis, TimeUnit.MILLISECONDS);
  }
}
