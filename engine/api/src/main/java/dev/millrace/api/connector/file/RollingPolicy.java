package dev.millrace.api.connector.file;

import java.io.Serializable;

/** The size at which a file ends. Every file also ends at each checkpoint. */
public sealed interface RollingPolicy<T, B> extends Serializable
    permits DefaultRollingPolicy, OnCheckpointRollingPolicy {
  long getMaxPartSize();
}
