package dev.millrace.api.connector.file;

import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.MemorySize;
import java.time.Duration;

/** Ends a file at a size, 128 MiB by default, or at the next checkpoint. */
public final class DefaultRollingPolicy<T, B> implements RollingPolicy<T, B> {
  private final long maxPartSize;

  private DefaultRollingPolicy(long maxPartSize) {
    this.maxPartSize = maxPartSize;
  }

  public static PolicyBuilder builder() {
    return new PolicyBuilder(128L << 20);
  }

  @Override
  public long getMaxPartSize() {
    return maxPartSize;
  }

  /** Sets up the policy. */
  public static final class PolicyBuilder {
    private final long maxPartSize;

    private PolicyBuilder(long maxPartSize) {
      this.maxPartSize = maxPartSize;
    }

    public PolicyBuilder withMaxPartSize(MemorySize size) {
      if (size.getBytes() < 1) {
        throw new RefusedException(
            "The part size is " + size.getBytes() + " bytes. Make it positive.");
      }
      return new PolicyBuilder(size.getBytes());
    }

    /** Accepted for Flink's sake. The checkpoint interval bounds a file's age. */
    public PolicyBuilder withRolloverInterval(Duration interval) {
      return this;
    }

    /** Accepted for Flink's sake. The checkpoint interval bounds a file's age. */
    public PolicyBuilder withInactivityInterval(Duration interval) {
      return this;
    }

    public <T, B> DefaultRollingPolicy<T, B> build() {
      return new DefaultRollingPolicy<>(maxPartSize);
    }
  }
}
