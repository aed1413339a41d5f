package dev.millrace.api.eventtime;

/** Keeps the time that a record already has. */
public final class RecordTimestampAssigner<T> implements TimestampAssigner<T> {
  @Override
  public long extractTimestamp(T element, long recordTimestamp) {
    return recordTimestamp;
  }
}
