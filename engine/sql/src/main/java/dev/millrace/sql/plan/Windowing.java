package dev.millrace.sql.plan;

/**
 * The windows that rows have been assigned to.
 *
 * @param sizeMillis for sessions, the gap
 * @param stepMillis the slide of a hop or the step of a cumulation; otherwise the size
 * @param localZone whether the time was a TIMESTAMP_LTZ, so that the bounds are wall-clock times in
 *     the session's zone while watermarks are instants
 */
public record Windowing(
    Kind kind,
    long sizeMillis,
    long stepMillis,
    long offsetMillis,
    TimeKind time,
    boolean localZone) {
  public enum Kind {
    TUMBLE,
    HOP,
    CUMULATE,
    SESSION
  }
}
