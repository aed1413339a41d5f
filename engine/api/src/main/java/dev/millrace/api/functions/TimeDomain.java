package dev.millrace.api.functions;

/** The clock that a timer goes by. */
public enum TimeDomain {
  EVENT_TIME,
  PROCESSING_TIME
}
