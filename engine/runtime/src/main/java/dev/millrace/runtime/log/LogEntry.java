package dev.millrace.runtime.log;

/**
 * One file of the job log.
 *
 * @param id random, so that a writer recognises its own entry
 * @param predecessor the id of the entry before; empty in the first
 * @param state the job after this entry, so that the newest entry alone tells everything
 */
public record LogEntry(long number, String id, String predecessor, Kind kind, JobState state) {
  /** The position before the first entry. */
  public static final LogEntry START = new LogEntry(0, "", "", Kind.RELEASED, JobState.EMPTY);

  public enum Kind {
    ASSIGN,
    CLAIM,
    ENDING,
    CHECKPOINT,
    SAVEPOINT,
    PUBLISHED,
    FINISHED,
    RELEASED,
    TAKE_OVER,
    RESTORE
  }
}
