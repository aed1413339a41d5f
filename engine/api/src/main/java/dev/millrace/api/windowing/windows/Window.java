package dev.millrace.api.windowing.windows;

/**
 * A group of records that is evaluated together: a {@link TimeWindow} or the {@link GlobalWindow}.
 */
public abstract sealed class Window permits TimeWindow, GlobalWindow {
  /** The last instant that belongs to it. */
  public abstract long maxTimestamp();
}
