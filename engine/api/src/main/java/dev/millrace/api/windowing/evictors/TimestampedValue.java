package dev.millrace.api.windowing.evictors;

/** A record in a window, with its event time. */
public final class TimestampedValue<T> {
  private final T value;
  private final long timestamp;

  /** {@code Long.MIN_VALUE} stands for no time. */
  public TimestampedValue(T value, long timestamp) {
    this.value = value;
    this.timestamp = timestamp;
  }

  public T getValue() {
    return value;
  }

  public long getTimestamp() {
    return timestamp;
  }

  public boolean hasTimestamp() {
    return timestamp != Long.MIN_VALUE;
  }
}
