package dev.millrace.api.environment;

import dev.millrace.api.configuration.CheckpointingMode;
import dev.millrace.api.configuration.CheckpointingOptions;
import dev.millrace.api.configuration.ExternalizedCheckpointRetention;
import java.util.Objects;

/**
 * Only the interval has an effect. Checkpoints are always exactly once, aligned, kept and taken one
 * at a time, so Flink's other choices are accepted and change nothing.
 */
public final class CheckpointConfig {
  private final StreamExecutionEnvironment environment;

  CheckpointConfig(StreamExecutionEnvironment environment) {
    this.environment = environment;
  }

  public boolean isCheckpointingEnabled() {
    return true;
  }

  public long getCheckpointInterval() {
    return Objects.requireNonNull(
            environment.getConfiguration().get(CheckpointingOptions.CHECKPOINTING_INTERVAL))
        .toMillis();
  }

  public void setCheckpointInterval(long millis) {
    environment.enableCheckpointing(millis);
  }

  public void setCheckpointingConsistencyMode(CheckpointingMode mode) {}

  public void setCheckpointingMode(CheckpointingMode mode) {}

  public void setCheckpointTimeout(long millis) {}

  public void setMinPauseBetweenCheckpoints(long millis) {}

  public void setMaxConcurrentCheckpoints(int checkpoints) {}

  public void setTolerableCheckpointFailureNumber(int failures) {}

  public void setExternalizedCheckpointRetention(ExternalizedCheckpointRetention retention) {}

  public void enableUnalignedCheckpoints() {}

  public void enableUnalignedCheckpoints(boolean enabled) {}
}
