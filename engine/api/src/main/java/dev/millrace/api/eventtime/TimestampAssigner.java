package dev.millrace.api.eventtime;

/** Finds a record's event time, in epoch milliseconds. */
@FunctionalInterface
public interface TimestampAssigner<T> {
  long NO_TIMESTAMP = Long.MIN_VALUE;

  /** The second argument is the time that the record has so far, or {@link #NO_TIMESTAMP}. */
  long extractTimestamp(T element, long recordTimestamp);
}
