package dev.millrace.api.state;

import java.io.Serializable;
import java.time.Duration;

/**
 * Lets each value, list element or map entry of a keyed state expire in processing time. Expired
 * ones are never returned, and are cleaned up in the background.
 */
public final class StateTtlConfig implements Serializable {
  public static final StateTtlConfig DISABLED =
      new StateTtlConfig(Duration.ofMillis(Long.MAX_VALUE), UpdateType.Disabled);

  /** What starts the time to live anew. */
  public enum UpdateType {
    Disabled,
    OnCreateAndWrite,
    OnReadAndWrite
  }

  public enum StateVisibility {
    ReturnExpiredIfNotCleanedUp,
    NeverReturnExpired
  }

  private final Duration timeToLive;
  private final UpdateType updateType;

  private StateTtlConfig(Duration timeToLive, UpdateType updateType) {
    this.timeToLive = timeToLive;
    this.updateType = updateType;
  }

  public static Builder newBuilder(Duration timeToLive) {
    if (timeToLive.toMillis() <= 0) {
      throw new IllegalArgumentException("A time to live must be at least a millisecond.");
    }
    return new Builder(timeToLive);
  }

  public Duration getTimeToLive() {
    return timeToLive;
  }

  public UpdateType getUpdateType() {
    return updateType;
  }

  public boolean isEnabled() {
    return updateType != UpdateType.Disabled;
  }

  /** Flink's choices of visibility and clean-up are accepted; what happens here satisfies all. */
  public static final class Builder {
    private final Duration timeToLive;
    private UpdateType updateType = UpdateType.OnCreateAndWrite;

    private Builder(Duration timeToLive) {
      this.timeToLive = timeToLive;
    }

    public Builder setUpdateType(UpdateType type) {
      updateType = type;
      return this;
    }

    public Builder updateTtlOnCreateAndWrite() {
      return setUpdateType(UpdateType.OnCreateAndWrite);
    }

    public Builder updateTtlOnReadAndWrite() {
      return setUpdateType(UpdateType.OnReadAndWrite);
    }

    public Builder setStateVisibility(StateVisibility visibility) {
      return this;
    }

    public Builder neverReturnExpired() {
      return this;
    }

    public Builder returnExpiredIfNotCleanedUp() {
      return this;
    }

    public Builder cleanupFullSnapshot() {
      return this;
    }

    public Builder disableCleanupInBackground() {
      return this;
    }

    public Builder useProcessingTime() {
      return this;
    }

    public Builder cleanupIncrementally(int entries, boolean onEveryRecord) {
      return this;
    }

    public Builder cleanupInRocksdbCompactFilter(long entries) {
      return this;
    }

    public Builder cleanupInRocksdbCompactFilter(long entries, Duration period) {
      return this;
    }

    public StateTtlConfig build() {
      return new StateTtlConfig(timeToLive, updateType);
    }
  }
}
