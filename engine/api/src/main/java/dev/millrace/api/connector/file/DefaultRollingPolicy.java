package dev.millrace.api.connector.file;

import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.MemorySize;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Ends a file at a size, 128 MiB by default, or at the next checkpoint. Once either time is given,
 * a file goes on past checkpoints, and the other time is a minute.
 */
public final class DefaultRollingPolicy<T, B> implements RollingPolicy<T, B> {
  private final PolicyBuilder settings;

  private DefaultRollingPolicy(PolicyBuilder settings) {
    this.settings = settings;
  }

  public static PolicyBuilder builder() {
    return new PolicyBuilder(128L << 20, null, null);
  }

  @Override
  public long getMaxPartSize() {
    return settings.maxPartSize;
  }

  @Override
  public @Nullable Duration rolloverInterval() {
    return settings.rollover;
  }

  @Override
  public @Nullable Duration inactivityInterval() {
    return settings.inactivity;
  }

  /** Sets up the policy. */
  public static final class PolicyBuilder implements Serializable {
    private final long maxPartSize;
    private final @Nullable Duration rollover;
    private final @Nullable Duration inactivity;

    private PolicyBuilder(
        long maxPartSize, @Nullable Duration rollover, @Nullable Duration inactivity) {
      this.maxPartSize = maxPartSize;
      this.rollover = rollover;
      this.inactivity = inactivity;
    }

    public PolicyBuilder withMaxPartSize(MemorySize size) {
      if (size.getBytes() < 1) {
        throw new RefusedException(
            "The part size is " + size.getBytes() + " bytes. Make it positive.");
      }
      return new PolicyBuilder(size.getBytes(), rollover, inactivity);
    }

    /** The longest time for which a file is written. */
    public PolicyBuilder withRolloverInterval(Duration interval) {
      return new PolicyBuilder(maxPartSize, interval, inactivity);
    }

    /** How long a file waits for more records. */
    public PolicyBuilder withInactivityInterval(Duration interval) {
      return new PolicyBuilder(maxPartSize, rollover, interval);
    }

    public <T, B> DefaultRollingPolicy<T, B> build() {
      return new DefaultRollingPolicy<>(this);
    }
  }
}
