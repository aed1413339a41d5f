package dev.millrace.api.connector.file;

/** Ends files only at checkpoints. */
public final class OnCheckpointRollingPolicy<T, B> implements RollingPolicy<T, B> {
  private OnCheckpointRollingPolicy() {}

  public static <T, B> OnCheckpointRollingPolicy<T, B> build() {
    return new OnCheckpointRollingPolicy<>();
  }

  @Override
  public long getMaxPartSize() {
    return Long.MAX_VALUE;
  }
}
