package dev.millrace.api.eventtime;

/** Stamps records with the clock, and never goes back. */
public final class IngestionTimeAssigner<T> implements TimestampAssigner<T> {
  private long latest = Long.MIN_VALUE;

  @Override
  public long extractTimestamp(T element, long recordTimestamp) {
    latest = Math.max(latest, System.currentTimeMillis());
    return latest;
  }
}
