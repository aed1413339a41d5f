package dev.millrace.api.connector.file;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When a file ends. Unless a time is given, every file also ends at each checkpoint. */
public sealed interface RollingPolicy<T, B> extends Serializable
    permits DefaultRollingPolicy, OnCheckpointRollingPolicy {
  long getMaxPartSize();

  /** Null if none was given. */
  default @Nullable Duration rolloverInterval() {
    return null;
  }

  /** Null if none was given. */
  default @Nullable Duration inactivityInterval() {
    return null;
  }
}
