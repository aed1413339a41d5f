package dev.millrace.api.environment;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What is known of a job that has finished. */
public final class JobExecutionResult {
  private final long millis;

  private final Map<String, Object> accumulators;

  JobExecutionResult(long millis, Map<String, Object> accumulators) {
    this.accumulators = accumulators;
    this.millis = millis;
  }

  public long getNetRuntime() {
    return millis;
  }

  public long getNetRuntime(TimeUnit unit) {
    return unit.convert(millis, TimeUnit.MILLISECONDS);
  }

  /** Null if no function added one of that name. Counts from the job's last start. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Flink's.
  public <T> @Nullable T getAccumulatorResult(String name) {
    return (T) accumulators.get(name);
  }

  public Map<String, Object> getAllAccumulatorResults() {
    return accumulators;
  }
}
