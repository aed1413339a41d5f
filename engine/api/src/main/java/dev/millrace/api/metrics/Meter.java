package dev.millrace.api.metrics;

/** Counts events, and tells how many come each second. */
public interface Meter {
  void markEvent();

  void markEvent(long events);

  double getRate();

  long getCount();
}
